"""Reads and writes HAR 1.2, as browsers and proxies export it."""

import base64
import codecs
import json
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, TextIO
from urllib.parse import parse_qsl, urlencode, urlsplit

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from droidsweep.base.errors import BadInput
from droidsweep.base.text import read_text
from droidsweep.http.certificates import is_certificate
from droidsweep.http.messages import (
    MAX_BODY_BYTES,
    Exchange,
    Headers,
    HttpRequest,
    HttpResponse,
    Message,
    content_headers,
    decoded,
    is_url,
)
from droidsweep.http.wire import phrase_of

MAX_FILE_BYTES = 500_000_000

_CHARSET = re.compile(r"charset=\"?([\w-]+)", re.IGNORECASE)
_EXPORT_AGAIN = 'export it with them, as by "Save all as HAR with content"'

Text = Annotated[str, BeforeValidator(lambda value: "" if value is None else value)]


class _Pair(BaseModel, coerce_numbers_to_str=True):
    name: str
    value: Text = ""


class _Body(BaseModel):
    mime_type: Text = Field("", alias="mimeType")
    size: float | None = None
    text: str | None = None
    encoding: str | None = None
    own_encoding: str | None = Field(None, alias="_encoding")  # the standard gives a request's body none
    params: list[_Pair] | None = None


class _Request(BaseModel):
    method: str
    url: str
    headers: list[_Pair] = []
    body: _Body | None = Field(None, alias="postData")


class _Response(BaseModel):
    status: int | None
    headers: list[_Pair] = []
    content: _Body | None = None
    redirect: Text = Field("", alias="redirectURL")


class _Entry(BaseModel):
    request: _Request
    response: _Response | None = None
    pageref: Text = ""
    started: Text = Field("", alias="startedDateTime")
    certificates: list[str] = Field([], alias="_certificates")


def read_har(path: Path) -> list[Exchange]:
    """The exchanges that can answer a request, in the order in which they began."""
    exchanges, lacking, with_body = [], 0, 0
    for number, values in enumerate(_entries(path), 1):
        try:
            entry = _Entry.model_validate(values)
            exchange = _exchange(entry)
        except ValidationError as error:
            first = error.errors()[0]
            cause = f"{'.'.join(map(str, first['loc'])) or 'it'} is missing, or of the wrong type"
            raise BadInput(f"entry {number} of the recording {path} is damaged: {cause}; export it again") from None
        except ValueError as error:
            raise BadInput(f"entry {number} of the recording {path} {error}; remove the entry") from None
        if exchange and _lacks_body(entry):
            lacking += 1
        elif exchange:
            exchanges.append(exchange)
            with_body += bool(exchange.response.body)
    if lacking and not with_body:
        raise BadInput(f"the recording {path} has no response bodies; {_EXPORT_AGAIN}")
    if not exchanges:
        raise BadInput(f"the recording {path} has no HTTP request that was answered; record it again")
    return sorted(exchanges, key=lambda exchange: exchange.started) if _is_foreign(exchanges) else exchanges


def write_har(exchanges: Iterable[Exchange], file: TextIO) -> int:
    """One entry a line, so that a large recording is never in memory twice. Returns how many there were."""
    creator = {"name": "droidsweep", "version": version("droidsweep")}
    file.write(f'{{"log": {{"version": "1.2", "creator": {json.dumps(creator)}, "entries": [')
    pages: dict[str, dict[str, Any]] = {}
    certified: set[tuple[str, tuple[bytes, ...]]] = set()
    count = 0
    for count, exchange in enumerate(exchanges, 1):
        entry = _entry(exchange)
        if page := exchange.page:
            entry["pageref"] = page
            pages.setdefault(page, {"id": page, "title": page, "startedDateTime": entry["startedDateTime"]})
        if (
            exchange.certificates
            and (key := (urlsplit(exchange.request.url).netloc, exchange.certificates)) not in certified
        ):
            certified.add(key)
            entry["_certificates"] = [base64.b64encode(der).decode() for der in exchange.certificates]
        file.write(f"{',' * (count > 1)}\n{json.dumps(entry)}")
    file.write(f'\n], "pages": {json.dumps([page | {"pageTimings": {}} for page in pages.values()])}}}}}\n')
    return count


def _entries(path: Path) -> list[Any]:
    text = read_text(path, what="recording", max_bytes=MAX_FILE_BYTES)
    try:
        document = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        is_cut = (
            error.msg.startswith("Unterminated") or not text.rstrip().endswith("}") or not text[error.pos :].strip()
        )
        if is_cut and text.lstrip().startswith("{"):
            raise BadInput(f"the recording {path} is cut off at line {error.lineno}; export or copy it again") from None
        cause = f"is not JSON (see line {error.lineno})" if text.strip() else "is empty"
        raise BadInput(f"the recording {path} {cause}; export it as HAR") from None
    except (RecursionError, ValueError):
        raise BadInput(f"the recording {path} nests too deeply, or has a huge number; export it as HAR") from None
    match document:
        case {"log": {"entries": list(entries)}}:
            return entries
    raise BadInput(f"the recording {path} is JSON, but has no log.entries; export it as HAR")


def _is_foreign(exchanges: list[Exchange]) -> bool:
    """Whether it may be in the order in which they ended. Within and between pages, the file's order is kept."""
    return not any(exchange.page for exchange in exchanges)


def _exchange(entry: _Entry) -> Exchange | None:
    """None for what is no HTTP, or got no whole answer."""
    request, response = entry.request, entry.response
    is_http = request.url.lower().startswith(("http://", "https://")) and request.method.upper() != "CONNECT"
    if not is_http or response is None or not 200 <= (status := response.status or 0) < 600:
        return None
    if not is_url(request.url):
        raise ValueError("has a URL with a bad host or port")
    sent, got = _message(request.headers, request.body), _message(response.headers, response.content)
    location = (("Location", response.redirect),) * bool(response.redirect and not got.header("location"))
    certificates = tuple(map(_from_base64, entry.certificates))
    if not all(map(is_certificate, certificates)):
        raise ValueError("has a damaged certificate")
    return Exchange(
        HttpRequest(request.method.upper(), request.url.partition("#")[0], headers=sent.headers, body=sent.body),
        # A browser fills in the body of a 304 from its cache.
        HttpResponse(200 if status == 304 and got.body else status, headers=got.headers + location, body=got.body),
        entry.pageref,
        certificates,
        _moment(entry.started),
    )


def _lacks_body(entry: _Entry) -> bool:
    assert entry.response is not None
    content = entry.response.content
    if entry.request.method.upper() == "HEAD" or not 200 <= (entry.response.status or 0) < 300:
        return False
    if content is None or content.size is None or content.size < 0:
        return entry.response.status == 200 and (content is None or content.text is None)
    return content.size > 0 and not content.text


def _message(pairs: list[_Pair], body: _Body | None) -> Message:
    head = Message(headers=tuple((pair.name, pair.value) for pair in pairs))
    headers = content_headers(head.headers)
    if body is None:
        return Message(headers=headers)
    if "/" in body.mime_type and not head.header("content-type"):
        headers += (("Content-Type", body.mime_type),)
    if "base64" in ((body.encoding or "").lower(), body.own_encoding):
        content = _from_base64(body.text or "")
        # The standard says that it is decoded already, whatever the header says. Not every tool does that.
        content = decoded(content, head.header("content-encoding")) or content
    else:
        text = body.text or urlencode([(pair.name, pair.value) for pair in body.params or ()])
        content = text.encode(_charset(Message(headers=headers)), "replace")
    if len(content) > MAX_BODY_BYTES:
        raise ValueError(f"has a body over the limit of {MAX_BODY_BYTES:,} bytes")
    return Message(headers=headers, body=content)


def _from_base64(text: str) -> bytes:
    try:
        return base64.b64decode("".join(text.split()).rstrip("=") + "==", altchars=b"-_")
    except ValueError:
        raise ValueError("has damaged Base64") from None


def _charset(message: Message) -> str:
    found = _CHARSET.search(message.header("content-type"))
    try:
        "".encode(name := found[1] if found else "utf-8")
    except LookupError:
        return "utf-8"
    return codecs.lookup(name).name


def _moment(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text).astimezone(UTC)
    except (ValueError, OverflowError):
        return datetime.fromtimestamp(0, UTC)


def _entry(exchange: Exchange) -> dict[str, Any]:
    request, response = exchange.request, exchange.response
    query = tuple(parse_qsl(urlsplit(request.url).query, keep_blank_values=True))
    sent = {"postData": dict(_body(request, "_encoding"))} if request.body else {}
    return {
        "startedDateTime": exchange.started.astimezone(UTC).isoformat(timespec="milliseconds"),
        "time": 0,
        "request": {"method": request.method, "url": request.url, **_head(request), "queryString": _pairs(query)}
        | sent,
        "response": {"status": response.status, "statusText": phrase_of(response.status), **_head(response)}
        | {
            "content": {"size": len(response.body), **dict(_body(response, "encoding"))},
            "redirectURL": response.header("location"),
        },
        "cache": {},
        "timings": {"send": 0, "wait": 0, "receive": 0},
    }


def _head(message: Message) -> dict[str, Any]:
    sizes = {"headersSize": -1, "bodySize": len(message.body)}
    return {"httpVersion": "HTTP/1.1", "headers": _pairs(message.headers), "cookies": [], **sizes}


def _pairs(pairs: Headers) -> list[dict[str, str]]:
    return [{"name": name, "value": value} for name, value in pairs]


def _body(message: Message, encoding_key: str) -> Iterator[tuple[str, str]]:
    yield "mimeType", message.header("content-type")
    text = message.body.decode(errors="replace")
    if _charset(message) == "utf-8" and "\0" not in text and text.encode() == message.body:
        yield "text", text
    else:
        yield from {"text": base64.b64encode(message.body).decode(), encoding_key: "base64"}.items()
