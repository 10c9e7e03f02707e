"""The app `orders`, on R8-shrunk OkHttp with a pinned key, is recorded. Then its server stops."""

from pathlib import Path

import pytest

from tests.support import orders
from tests.support.command import ENVIRONMENT, as_json, droidsweep
from tests.support.leaks import files_holding
from tests.support.sweeps import query

pytestmark = pytest.mark.device

# mitmproxy 11.0.2 wrote this, with `--set hardump`, while it stood between the app and `orders.serving`.
MITMPROXY, ITS_PORT = Path(__file__).with_name("mitmproxy.har"), 36061
PLANTED = {
    "crash": ("NullPointerException in ListActivity.show", "when GET /orders gets a 500"),
    "spinner": ("The spinner #loading in ListActivity never ends", "when GET /orders finds no network"),
    "twice": ("NewOrderActivity sends a write twice", "when POST /orders is answered late"),
    "late": ("WindowManager$BadTokenException in OrderActivity.show", "when GET /orders/* is answered late"),
    "input": ("What was typed in NewOrderActivity is lost", "when POST /orders gets a 429"),
}


@pytest.fixture(scope="module", autouse=True)
def password():
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(ENVIRONMENT, "ORDERS_PASSWORD", orders.PASSWORD)
        yield


def sweep(folder, store, *flags, fixed=False, status=0):
    apk, config = orders.orders_apk(fixed=fixed), folder / "config.toml"
    return as_json("sweep", apk, "--config", config, "--workers", 1, "--store", folder / store, *flags, status=status)


def offline(folder, store, **more):
    return sweep(folder, store, "--har", folder / "orders.har", "--techniques", "network", "--budget", "700ev", **more)


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("orders")
    (folder / "config.toml").write_text(orders.SETUP)
    with orders.serving(folder) as server:
        flags = "--allow-host", f"localhost:{server.port}", "--techniques", "network", "--budget", "300ev"
        sweep(folder, "live", *flags, status=1)
    exported = as_json("export", "--store", folder / "live", "--out", folder / "orders.har")
    assert 0 < exported["entries"] <= len(server.requests)
    return folder


@pytest.fixture(scope="module")
def found(recorded):
    """The findings, by the name of the planted fault."""
    findings = offline(recorded, "planted", status=1)["findings"]
    names = [
        next((name for name, words in PLANTED.items() if all(word in finding["title"] for word in words)), None)
        for finding in findings
    ]
    assert sorted(map(str, names)) == sorted(PLANTED), [finding["title"] for finding in findings]
    return dict(zip(names, findings, strict=True))


def test_each_planted_fault_is_found_with_no_server(recorded, found):
    assert {(finding["verdict"], finding["severity"]) for finding in found.values()} == {("verified", "major")}
    sources = {source for (source,) in query(recorded / "planted", "SELECT DISTINCT source FROM requests")}
    assert {"recorded", "fault"} <= sources and "live" not in sources
    (report,) = (recorded / "planted").glob("sweeps/*/report/index.html")
    assert "/orders?at=" in report.read_text()


def test_the_fixed_twin_yields_nothing(recorded):
    result = offline(recorded, "fixed", fixed=True)
    assert result["findings"] == [] and "faults tried" in result["effort"]["network"]


@pytest.mark.parametrize("secret", [orders.PASSWORD, orders.TOKEN])
def test_no_secret_is_stored(recorded, found, secret):
    shown = query(recorded / "live", "SELECT DISTINCT text FROM widgets WHERE text LIKE 'Signed in with%'")
    assert shown == [("Signed in with redacted-authorization",)]
    assert files_holding(recorded, secret) == []


def test_a_finding_of_the_live_sweep_needs_no_server_and_its_pack_passes_once_fixed(recorded, tmp_path):
    store, secret = recorded / "live", ("--secret", "ORDERS_PASSWORD")
    ((crash,),) = query(store, "SELECT finding FROM findings WHERE title LIKE '%gets a 500'")
    assert as_json("replay", crash, "--store", store, *secret, status=1)["replays"][0]["outcome"] == "crashed"
    as_json("export", crash, "--store", store, "--out", tmp_path / "pack")
    as_json("replay", tmp_path / "pack" / "flow.yaml", "--apk", orders.orders_apk(fixed=True), *secret)


def test_a_recording_by_mitmproxy_replays_in_order(tmp_path):
    """It holds no certificate, so the app calls its server by an address, for which it has no pin."""
    login = orders.LOGIN.format(port=ITS_PORT).replace("localhost", "127.0.0.1")
    order = "- tapOn: New order\n- tapOn: What to order\n- inputText: Quince\n- tapOn: Send\n"
    flow = tmp_path / "order.yaml"
    flow.write_text(f"{login}- assertVisible: Rice\n- assertNotVisible: Quince\n{order}- assertVisible: Rice\n"
                    "- assertVisible: Quince\n- assertVisible: Signed in with redacted-.*\n")  # fmt: skip
    assert "unanswered" not in as_json("replay", flow, "--apk", orders.orders_apk(), "--har", MITMPROXY)


def test_a_recording_for_other_hosts_is_named_as_the_cause(tmp_path):
    (tmp_path / "config.toml").write_text(orders.SETUP)
    (tmp_path / "other.har").write_text(MITMPROXY.read_text().replace("localhost", "orders.test"))
    (tmp_path / "login.yaml").write_text(orders.LOGIN.format(port=ITS_PORT).replace("localhost", "127.0.0.1"))
    flags = "--config", tmp_path / "config.toml", "--har", tmp_path / "other.har", "--store", tmp_path / "store"
    done = droidsweep("sweep", orders.orders_apk(), *flags, "--workers", 1, "--budget", "20ev")
    assert done.returncode == 3
    assert "the recording is for other hosts: it has https://orders.test" in done.stdout + done.stderr
    (kept,) = (tmp_path / "store").glob("sweeps/*/recording.har")
    assert [secret in kept.read_text() for secret in ("Quince", orders.PASSWORD, orders.TOKEN)] == [True, False, False]
