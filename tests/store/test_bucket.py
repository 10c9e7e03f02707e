"""A store in a bucket. Hosts are told apart by their caches, so they share nothing but the server."""

import itertools
import json
import secrets
import shutil
from datetime import UTC, datetime

import pytest
import requests
from botocore.awsrequest import AWSResponse
from botocore.exceptions import ConnectionClosedError
from botocore.httpsession import URLLib3Session
from typer.testing import CliRunner

import droidsweep
from droidsweep.base.errors import BadInput
from droidsweep.cli.app import app
from droidsweep.pipeline.copies import Copies
from droidsweep.pipeline.settings import mapping_of
from droidsweep.runner import local
from droidsweep.store import locks
from droidsweep.store.records import Attempt, Commit, Output
from droidsweep.store.store import Store
from tests.cli.test_week import OLD, fake_builds  # noqa: F401
from tests.support.airflow import free_port
from tests.support.command import ROOT, wait_for
from tests.support.leaks import files_holding
from tests.support.s3 import BUCKET, objects, serving
from tests.support.serving import viewing
from tests.support.sweeps import Unwatched, new_sweep, opener, query

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("s3")) as server:
        yield server


@pytest.fixture
def new_host(tmp_path, monkeypatch):
    numbers = itertools.count()
    return lambda: monkeypatch.setenv("DROIDSWEEP_CACHE", str(tmp_path / f"host-{next(numbers)}"))


@pytest.fixture
def url(server, new_host):
    new_host()
    return f"s3://{BUCKET}/team/é {secrets.token_hex(4)}"


@pytest.fixture
def run(url, new_host):
    """Runs a command, each time on a host that has never seen the store."""

    def run(*words, status=0, store=url):
        new_host()
        result = CliRunner().invoke(app, [*map(str, words), "--store", store])
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def sweep(run, tmp_path, fake_builds):  # noqa: F811
    def sweep(build, *more, **options):
        (tmp_path / "app.apk").write_text(build)
        flags = "--budget", "40ev", "--workers", 1, "--techniques", "ape"
        return run("sweep", tmp_path / "app.apk", *flags, *more, **options)

    return sweep


def planned(url, tmp_path):
    run = new_sweep(url, builds=tmp_path).open_run("exploration", 1, {}, ())
    run.plan_wave(0, [{}], Output(), ())
    return run, run.wave(0).units[0]


def commit_of(unit, device):
    return Commit(attempt=Attempt(unit=unit.name, started=datetime.now(UTC), device=device))


def test_every_command_works_from_a_host_of_its_own(server, url, run, sweep, new_host, tmp_path):
    assert f"--store '{url}'" in sweep("monday", status=1).stdout
    [finding] = json.loads(run("findings", "--json").stdout)
    assert OLD in finding["title"]
    run("replay", finding["finding"], status=1)
    run("export", finding["finding"], "--out", tmp_path / "pack")
    run("triage", finding["finding"], "wont-fix", "--note", "by design")
    run("rerun", "diagnosis")
    sweep("push-1", status=1)
    sweep("push-3")
    run("report", "--out", tmp_path / "report")
    page = (tmp_path / "report" / "index.html").read_text()
    assert "by design" in page and "s3-mirrors" not in page

    with viewing(url, tmp_path) as address:
        new_host()
        page = requests.get(f"{address}findings/{finding['finding']}")
        assert "From a fresh install" in page.text and "by design" in page.text and "s3-mirrors" not in page.text
        query_page = f"{page.url.partition('/findings/')[0]}/sql"
        assert "<div>exploration</div>" in requests.get(query_page, {"query": "SELECT stage FROM traces"}).text

    history = "SELECT version, title, novelty, triage FROM findings JOIN sweeps USING (sweep) WHERE version = 'push-3'"
    before, keys = run("sql", f"{history} ORDER BY ALL", "--json").stdout, objects(server, url)
    assert [row["novelty"] for row in json.loads(before)] == ["known", "fixed"]
    assert not list(Store(url).root.rglob("steps.parquet"))  # only what the query needed was downloaded
    planned = json.loads(run("gc", "--keep", 1, "--dry-run", "--json").stdout)
    assert objects(server, url) == keys
    stale_host = Store(url)
    assert len(stale_host.sweeps()) == 3
    assert json.loads(run("gc", "--keep", 1, "--json").stdout) == planned | {"dry_run": False}
    assert (len(planned["sweeps"]), planned["builds"]) == (1, 1) and planned["leftovers"]
    assert not any(planned["sweeps"][0] in key for key in objects(server, url))
    assert run("sql", f"{history} ORDER BY ALL", "--json").stdout == before
    with stale_host.steady():
        assert len(stale_host.sweeps()) == 2

    run("import", ROOT / "tests" / "cases" / "studio-json.logcat")
    copy = tmp_path / "copy"
    for key in objects(server, url):
        (copy / key).parent.mkdir(parents=True, exist_ok=True)
        server.client.download_file(BUCKET, f"{url.split('/', 3)[3]}/{key}", copy / key)
    steps = "FROM steps ORDER BY trace, seq"
    assert droidsweep.connect(url).sql(steps).fetchall() == droidsweep.connect(copy).sql(steps).fetchall() != []
    assert files_holding(tmp_path, server.secret) == files_holding(tmp_path, server.key) == []
    assert "httpfs" in run("sql", f"FROM '{url}/store.json'", status=2).stderr  # SQL has no way to the server


def test_of_two_hosts_one_commit_wins_even_if_its_answer_is_lost(url, new_host, tmp_path, monkeypatch):
    first, unit = planned(url, tmp_path)
    new_host()
    [second] = Store(url).sweep().runs()
    send, lost = URLLib3Session.send, []

    def losing_one_answer(self, request):
        answer = send(self, request)
        if "/commits/" in request.url and not lost:
            lost.append(answer)
            raise ConnectionClosedError(endpoint_url=request.url)
        return answer

    monkeypatch.setattr(URLLib3Session, "send", losing_one_answer)
    assert first.commit(commit_of(unit, "first")) and lost
    assert not second.commit(commit_of(unit, "second"))
    assert second.commits()[unit.name].attempt.device == "first"


def test_a_claim_lasts_while_it_is_renewed_and_a_dead_hosts_runs_out(server, url, new_host, tmp_path, monkeypatch):
    first, unit = planned(url, tmp_path)
    new_host()
    [second] = Store(url).sweep().runs()
    mirror = Store(url).mirror
    key = mirror.key(second.folder / "claims" / unit.name)
    monkeypatch.setattr(locks, "_RENEWALS", 100)
    with first.claim(unit) as mine:
        taken = mirror.list(second.folder / "claims")
        wait_for(lambda: mirror.list(second.folder / "claims") != taken, "a renewal")
        with second.claim(unit) as also_mine:
            assert mine and not also_mine
    assert mirror.bucket.put_if(key, b"a host that died", None)
    monkeypatch.setattr(locks, "LEASE_S", 0.5)
    with second.claim(unit, wait=True) as mine:
        assert mine


def test_a_sweep_that_one_host_drives_is_left_alone_and_resumed_once_it_stops(url, new_host, run, tmp_path):
    made = new_sweep(url, builds=tmp_path, budget="20ev", techniques="ape")
    with made.driven():
        new_host()
        assert Store(url).sweep().status == "running"
        with pytest.raises(BadInput, match="another process"):
            local.run_sweep(Store(url).sweep(), Unwatched(), opener())
    assert Store(url).sweep().status == "partial"
    local.run_sweep(Store(url).sweep(), Unwatched(), opener())
    assert query(url, "SELECT status FROM sweeps") == [("complete",)]


def test_a_text_that_another_host_found_to_be_a_password_leaves_the_bucket(url, new_host, tmp_path):
    flow, literals = tmp_path / "login.yaml", {"TYPED_1": "hunter2"}
    flow.write_text("appId: org.example\n---\n- inputText: hunter2\n")
    first = Copies(new_sweep(url, builds=tmp_path).folder)
    new_host()
    second = Copies(Store(url).sweep().folder)
    for copies, is_secret, shows in (first, False, True), (second, True, False), (first, False, False):
        copies.mark("TYPED_1", "hunter2", is_secret=is_secret)
        copies.write([flow], None, literals)
        new_host()
        files = [path for path in Store(url).sweep().folder.rglob("*") if path.is_file()]
        assert any(b"hunter2" in path.read_bytes() for path in files) == shows


def test_damage_in_the_mirror_is_mended_and_damage_in_the_bucket_is_named(server, url, run, sweep):
    sweep("monday", status=1)
    [path] = Store(url).root.rglob("findings.parquet")
    path.write_bytes(b"spoilt")
    assert len(query(url, "FROM findings")) == 1
    key = f"{url.split('/', 3)[3]}/{Store(url).mirror.key(path)}"
    server.client.put_object(Bucket=BUCKET, Key=key, Body=b"spoilt")
    assert "findings.parquet is damaged" in run("sql", "FROM findings", status=3).stderr


def test_another_host_gets_the_mapping(url, new_host, tmp_path):
    (tmp_path / "mapping.txt").write_text("org.example.Main -> a.a:\n")
    new_sweep(url, builds=tmp_path, mapping=str(tmp_path / "mapping.txt"))
    new_host()
    assert mapping_of(Store(url).sweep()) is not None


def test_a_copy_of_a_mirror_is_a_local_store(url, tmp_path):
    new_sweep(url, builds=tmp_path)
    home = Store(url).root.parent
    copy = shutil.copytree(home, tmp_path / "download" / home.parent.name / home.name)
    assert Store(copy / "store").mirror is None


@pytest.mark.parametrize(
    ("store", "variables", "status", "words"),
    [
        ("s3://no-such-bucket/x", {}, 2, "has no bucket no-such-bucket"),
        (None, {"AWS_SECRET_ACCESS_KEY": "wrong"}, 2, "(SignatureDoesNotMatch); check AWS_ACCESS_KEY_ID"),
        (None, {"AWS_ACCESS_KEY_ID": "wrong"}, 2, "(InvalidAccessKeyId); check AWS_ACCESS_KEY_ID"),
        (None, {"AWS_ACCESS_KEY_ID": "", "AWS_SECRET_ACCESS_KEY": ""}, 2, "there are no credentials"),
        (None, {"AWS_PROFILE": "absent"}, 2, "(absent) could not be found"),
        (None, {"AWS_ENDPOINT_URL": "http://127.0.0.1:{free}", "AWS_MAX_ATTEMPTS": "1"}, 3, "cannot reach s3://"),
        ("s3://me:wrong@sweeps/x", {}, 2, "must be s3://BUCKET/PREFIX"),
        ("s3://sweeps/a/../b", {}, 2, "must be s3://BUCKET/PREFIX"),
        ("gs://sweeps/x", {}, 2, "cannot be at gs://"),
    ],
)
def test_bad_input_gets_one_line(server, url, sweep, monkeypatch, store, variables, status, words):
    for name, value in variables.items():
        monkeypatch.setenv(name, value.format(free=free_port()))
    [line] = sweep("monday", status=status, store=store or url).stderr.splitlines()
    assert words in line and "wrong" not in line and server.key not in line
    assert objects(server, url) == set()


def test_a_mistyped_prefix_is_no_empty_store(run):
    assert "there is no store at s3://" in run("gc", status=2).stderr


@pytest.mark.parametrize(("header", "refuses"), [("If-None-Match", False), ("If-Match", False), ("If-Match", True)])
def test_a_server_without_conditional_put_is_refused_before_any_write(server, url, sweep, monkeypatch, header, refuses):
    send = URLLib3Session.send

    def as_an_old_server(self, request):
        if header not in request.headers:
            return send(self, request)
        answer = AWSResponse(request.url, 501 if refuses else 200, {"ETag": '"1"'}, None)
        answer._content = b"<Error><Code>NotImplemented</Code></Error>" if refuses else b""
        return answer

    monkeypatch.setattr(URLLib3Session, "send", as_an_old_server)
    assert "has no conditional put" in sweep("monday", status=2).stderr
    assert objects(server, url) <= {"probe.lock"}
