import base64
import gzip
import json
import os
import shutil
import subprocess
import tarfile
from functools import partial
from pathlib import Path

import brotli
import jsonschema
import pytest
from referencing import Registry, Resource

from droidsweep.base import cache
from droidsweep.base.errors import BadInput
from droidsweep.http import har
from droidsweep.http.certificates import stand_in
from droidsweep.http.har import read_har
from droidsweep.pipeline.exchanges import save
from tests.support.exchanges import exchange, request, response

gzipped = partial(gzip.compress, mtime=0)  # the time would be in the tests' ids, which all workers must agree on

EXCHANGES = [
    exchange(
        request("POST /a?x=1", b"\x00\xff"), response("Zoë", 201), page="one", certificates=(stand_in("shop.test"),)
    ),
    exchange(
        "GET /b", response("é".encode("latin-1"), headers={"Content-Type": "text/plain; charset=latin1"}), page="one"
    ),
    exchange("GET /c", response(status=302, headers={"Location": "/b"}), page="two"),
]


def entry(url="https://shop.test/a", status=200, headers=(), started="2026-01-01T00:00:00Z", **content):
    response = {"status": status, "headers": [{"name": name, "value": value} for name, value in headers]}
    return {
        "startedDateTime": started,
        "request": {"method": "GET", "url": url, "headers": [{"name": ":authority", "value": "shop.test"}]},
        "response": response | {"content": content},
    }


@pytest.fixture
def read(tmp_path):
    def read(*entries, data=None):
        (tmp_path / "a.har").write_bytes(json.dumps({"log": {"entries": entries}}).encode() if data is None else data)
        return read_har(tmp_path / "a.har")

    return read


def test_what_is_written_is_read_back(tmp_path):
    assert save(EXCHANGES, tmp_path / "a.har") == 3
    assert read_har(tmp_path / "a.har") == EXCHANGES


@pytest.mark.slow
def test_what_is_written_follows_the_schema(tmp_path):
    if not shutil.which("npm"):
        pytest.skip("npm fetches the HAR schema")
    fetch = ["npm", "pack", "--silent", "har-schema@2.0.0"]
    folder = cache.entry("test-apps", "har-schema-2.0.0", lambda to: subprocess.run(fetch, cwd=to, check=True))
    with tarfile.open(folder / "har-schema-2.0.0.tgz") as package:
        files = [
            member for member in package if member.name.startswith("package/lib/") and member.name.endswith(".json")
        ]
        schemas = {Path(member.name).name: json.load(package.extractfile(member)) for member in files}
    registry = Registry().with_resources((name, Resource.from_contents(schema)) for name, schema in schemas.items())
    validator = jsonschema.Draft6Validator(schemas["har.json"], registry=registry)
    save(EXCHANGES, tmp_path / "a.har")
    written = json.loads((tmp_path / "a.har").read_text())

    validator.validate(written)
    del written["log"]["entries"][0]["response"]["redirectURL"]
    assert not validator.is_valid(written)


@pytest.mark.parametrize(
    ("encoding", "data"),
    [("gzip", gzipped(b"Tea")), ("br", brotli.compress(b"Tea")), ("gzip", b"Tea"), ("br", b"Tea"), ("", b"Tea")],
)
def test_a_base64_body_may_be_compressed_whatever_the_header_says(read, encoding, data):
    headers = [("Content-Encoding", encoding), ("Content-Length", "99")]
    (found,) = read(
        entry(headers=headers, text=base64.encodebytes(data).decode(), encoding="base64", mimeType="text/plain")
    )
    assert found.response == response("Tea", headers={"Content-Type": "text/plain"}) and found.request.headers == ()


def test_what_browsers_and_proxies_add_is_understood(read):
    form = entry("https://shop.test/form", 302, size=0)
    form["request"] |= {"method": "post", "postData": {"params": [{"name": "a", "value": "b c"}, {"name": "d"}]}}
    form["response"]["redirectURL"] = "/done"
    tunnel = entry("https://shop.test:443", text="")
    tunnel["request"]["method"] = "CONNECT"
    late, cached = entry(started="2026-01-01T02:00:01+02:00", text="late"), entry(status=304, text="cached")
    skipped = (
        entry("data:text/plain,a", text="a"),
        entry(status=0),
        entry("wss://shop.test/", 101),
        entry(size=9),
        tunnel,
    )

    sent, first, second = read(late, *skipped, form, cached)
    assert (sent.request.method, sent.request.body, sent.response.header("location")) == ("POST", b"a=b+c&d=", "/done")
    assert (first.response, second.response) == (response("cached"), response("late"))


def test_a_bom_and_windows_line_ends_make_no_difference(read):
    text = json.dumps({"log": {"entries": [entry(text="Tea")]}}, indent=2)
    assert read(data=b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()) == read(data=text.encode())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"<html>", "is not JSON"),
        (b'{"log": {"entries": [}}', "is not JSON"),
        (b"[1]", "has no log.entries"),
        (b"[" * 100_000, "nests too deeply"),
        (gzipped(b"{}"), "is not UTF-8 text"),
        (b'{"log": {"entries": []}}', "has no HTTP request that was answered"),
        (b'{"log": {"entries": [{"request": {"method": "GET"}}]}}', r"entry 1 .* request\.url is missing"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused_with_its_cause(read, data, cause):
    with pytest.raises(BadInput, match=cause):
        read(data=data)


def test_a_file_that_is_cut_anywhere_says_so(read):
    data = json.dumps({"log": {"entries": [entry(text='{"a": true}', size=1.5, comment=None)]}}).encode()
    for length in range(1, len(data)):
        with pytest.raises(BadInput, match="is cut off"):
            read(data=data[:length])


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (entry(size=120), "has no response bodies"),
        (entry(), "has no response bodies"),
        (entry(text="Tea é", encoding="base64"), "entry 1 .* damaged Base64"),
        (entry("https://shop.test:port/", text="Tea"), "bad host or port"),
        (entry(text="Tea") | {"_certificates": ["AAAA"]}, "damaged certificate"),
    ],
)
def test_a_bad_entry_is_refused_with_its_cause(read, bad, cause):
    with pytest.raises(BadInput, match=cause):
        read(bad)


def test_a_body_or_a_file_past_its_limit_is_refused(read, tmp_path):
    bomb = base64.b64encode(gzipped(bytes(har.MAX_BODY_BYTES + 2), 1)).decode()
    with pytest.raises(BadInput, match="body over the limit"):
        read(entry(headers=[("Content-Encoding", "gzip")], text=bomb, encoding="base64"))
    os.truncate(tmp_path / "a.har", har.MAX_FILE_BYTES + 1)
    with pytest.raises(BadInput, match="over the limit of 500,000,000 bytes"):
        read_har(tmp_path / "a.har")
