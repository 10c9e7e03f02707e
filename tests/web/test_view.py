import dataclasses
import html
import re
import shutil
import socket

import pytest
import requests
from typer.testing import CliRunner

from droidsweep.cli.app import app
from droidsweep.history import query
from droidsweep.history.outcome import outcome_of
from droidsweep.report.sides import Sides
from droidsweep.report.strip import Frame, Strip
from droidsweep.store.store import Store
from droidsweep.web.timeline import moments_of
from tests.support import sweeps
from tests.support.browser import faults
from tests.support.nights import night
from tests.support.serving import idle, viewing
from tests.support.shop_app import Shops

pytestmark = pytest.mark.slow

LABEL = "<script>document.title='ran'</script>"
BUTTON = '<img src="missing.png">'
PAGE = {"Accept": "text/html"}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """Two nights, with a new, a known and a fixed finding, and awkward text."""
    root = tmp_path_factory.mktemp("view") / "store"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sweeps, "APP", dataclasses.replace(sweeps.APP, label=LABEL))
        night(root, "1", {"Save": "Main.save", "Sync": "Main.sync"}, budget="40ev")
        night(root, "2", {"Save": "Main.save", "Sync": None, BUTTON: "Main.attach"}, budget="60ev", message=LABEL)
    return root


@pytest.fixture
def sweep(made, tmp_path):
    return Store(shutil.copytree(made, tmp_path / "store")).sweep()


@pytest.fixture
def url(sweep, tmp_path):
    with viewing(sweep.store_root, tmp_path) as address:
        yield address


def newest(sweep):
    return outcome_of(sweep).findings[0]["finding"]


def test_every_page_shows_app_text_as_text_loads_nothing_from_outside_and_fits_a_narrow_window(browser, sweep, url):
    home = f"sweeps/{sweep.id}"
    for path, words in {
        "": f"Tap “{BUTTON}”: the app crashes",
        f"findings/{newest(sweep)[:5]}": f"NullPointerException: {LABEL}",
        f"{home}/trends": "Tap “Sync”: the app crashes",
        f"{home}/screens": "EditActivity",
        f"{home}/sql?query=SELECT raw FROM findings": f"NullPointerException: {LABEL}",
        "sweeps": "channel main",
    }.items():
        events = browser.open(url + path)
        assert words in (text := browser.text()) and LABEL in text and faults(events, url) == [], path
        browser.resize(360, 700, "dark")
        assert browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
        assert browser.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(18, 21, 27)"


def test_one_key_triages_the_chosen_row_and_another_undoes_it(browser, sweep, url):
    browser.open(url)
    browser.press("n", "j", "w")  # the first has no row to act on
    browser.sees("is marked Won't fix")
    assert [(made.finding, made.decision) for made in Store(sweep.store_root).decisions()] == [
        (newest(sweep), "wont-fix")
    ]
    assert browser.text("#exit-status") == "0" and browser.until("document.activeElement.matches('.teaser a')")
    browser.press("u")
    browser.sees("is marked Bug")
    assert browser.text("#exit-status") == "1"


def test_a_change_shows_both_builds_and_one_key_accepts_it(browser, tmp_path, monkeypatch):
    shops = Shops(tmp_path, monkeypatch)
    monkeypatch.setattr("droidsweep.runner.devices.prepare", lambda settings, _: settings)
    sweep = shops.sweep(shops.build("2.0", price=3), shops.build("1.0"))
    with viewing(sweep.store_root, tmp_path) as url:
        browser.open(url)
        browser.press("j", "Enter")
        browser.sees("The old build")
        browser.press("t")
        assert "Total: 2" in browser.text(".run.right") and "Total: 3" in browser.text(".run.wrong")
        browser.press("i")
        browser.sees("is marked Intended")
        assert outcome_of(sweep).listed == []
        browser.click(".run.right button", "Open here")
        idle(browser)
        assert "Total: 2" in browser.text("#widgets")


def test_typing_a_note_triages_nothing_until_a_decision_saves_it(browser, sweep, url):
    browser.open(f"{url}findings/{newest(sweep)}")
    browser.click("textarea")
    browser.press(*"bad", "Escape", "d")
    browser.sees("is marked Duplicate")
    assert [(made.decision, made.note) for made in Store(sweep.store_root).decisions()] == [("duplicate", "bad")]


@pytest.mark.parametrize(
    "headers",
    [{"Host": "example.org"}, {"Origin": "http://example.org"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}],
)
def test_other_hosts_and_origins_are_refused(sweep, url, headers):
    triage = f"{url}sweeps/{sweep.id}/findings/{newest(sweep)}/triage"
    assert requests.get(url, headers=headers).status_code == 403
    assert requests.post(triage, {"decision": "not-a-bug"}, headers=headers).status_code == 403
    assert Store(sweep.store_root).decisions() == []


def test_a_link_from_another_site_opens_a_page_that_cannot_be_framed(url):
    answer = requests.get(f"{url}sweeps", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"})
    assert answer.ok and "frame-ancestors 'none'" in answer.headers["Content-Security-Policy"]


def test_bad_requests_name_their_cause_and_change_nothing(sweep, url):
    finding = f"{url}sweeps/{sweep.id}/findings/{newest(sweep)}"
    for answer, status, cause in [
        (requests.get(f"{url}sweeps/gone", headers=PAGE), 404, "no sweep gone"),
        (requests.get(f"{url}sweeps/%00"), 404, "no sweep"),
        (requests.get(f"{url}findings/zzz"), 400, "no finding starts"),
        (requests.get(f"{url}live/"), 404, "no app is open"),
        (requests.post(f"{finding}/triage", {"decision": "maybe"}), 400, "is no decision"),
        (requests.post(f"{finding}/triage", {"decision": "intended"}), 400, "is no decision for a crash"),
        (requests.post(f"{finding}/triage", {"decision": "bug", "note": "x" * 10_001}), 400, "at most 10000"),
        (requests.post(f"{finding}/triage", {"note": "x" * 200_001}), 413, "200,000 bytes"),
        (requests.post(f"{finding}/open", {"seq": "last"}), 400, "seq"),
    ]:
        assert answer.status_code == status and cause in answer.text
    assert Store(sweep.store_root).decisions() == []


def test_the_sql_box_reads_the_views_and_nothing_else(sweep, url, tmp_path, monkeypatch):
    def error(text):
        page = requests.get(f"{url}sweeps/{sweep.id}/sql", {"query": text}).text
        return html.unescape("".join(re.findall(r'role="alert">(.*?)</p>', page, re.DOTALL)))

    (mine := tmp_path / "mine.txt").write_text("mine")
    assert "disabled by configuration" in error(f"FROM read_text('{mine}')")
    assert "give one SELECT" in error(f"COPY (FROM steps) TO '{sweep.folder}/steps.csv'")
    assert "give one SELECT" in error("SELECT 1; SELECT 2") and "nosuch" in error("FROM nosuch")
    page = requests.get(f"{url}sweeps/{sweep.id}/sql").text
    examples = re.findall(r'class="button" href="(\?query=[^"]*)"', page)
    assert examples and "<code>widgets</code>" in page
    assert all('class="panel scrolls answer"' in requests.get(f"{url}sweeps/{sweep.id}/sql{e}").text for e in examples)
    answer = query.ask(Store(sweep.store_root), "FROM range(1000000000)")
    assert (len(answer.rows), answer.is_cut) == (500, True)
    monkeypatch.setattr(query, "MOST_SECONDS", 0.1)
    assert "was stopped" in error("SELECT sum(hash(range)) FROM range(1000000000000)")


def test_a_sweep_that_is_being_written_says_so_and_can_be_triaged(sweep, url):
    running = sweeps.new_sweep(sweep.store_root, version="3")
    with running.driven():
        page, home = requests.get(url).text, f"{url}sweeps/{running.id}"
        assert "still being written" in page and "Tap “Save”: the app crashes" in page and "exit status" not in page
        assert all(requests.get(f"{home}/{path}").ok for path in ("trends", "screens", f"findings/{newest(sweep)}"))
        assert requests.post(f"{home}/findings/{newest(sweep)}/triage", {"decision": "not-a-bug"}).ok
    assert "Incomplete" in requests.get(url).text and outcome_of(sweep).exit_status == 0


def test_a_damaged_file_is_named(sweep, url):
    for file in sweep.folder.rglob("findings.parquet"):
        file.write_bytes(b"")
    assert re.search(r"Incomplete.*findings.parquet is damaged", requests.get(url).text, re.DOTALL)


@pytest.mark.parametrize("command", [["view"], ["inspect", "app.apk"]])
def test_a_port_in_use_is_bad_input(made, command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = CliRunner().invoke(app, [*command, "--port", str(port), "--store", str(made)])
    assert result.exit_code == 2 and f"port {port} is in use" in result.stderr and not result.stdout


def test_a_missing_store_is_bad_input(tmp_path):
    result = CliRunner().invoke(app, ["view", "--store", str(tmp_path / "typo")])
    assert result.exit_code == 2 and "there is no store" in result.stderr


def test_two_runs_line_up_on_the_steps_that_they_share():
    def strip(*steps):
        frames = [Frame(n, step.rstrip("!"), "", None, is_cause=step.endswith("!")) for n, step in enumerate(steps, 1)]
        return Strip([], frames, None, None, None, None, [], [])

    moments = moments_of(Sides(strip("Open", "Delete!", "Cancel!", "Delete"), strip("Open", "Delete")))
    assert [(m.wrong.number, m.right and m.right.number) for m in moments] == [(1, 1), (2, None), (3, None), (4, 2)]
