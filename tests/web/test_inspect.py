import pytest
import requests

from droidsweep.flows import Outcome, load_flow, run_flow
from droidsweep.live.saving import Folder
from droidsweep.web.inspector import Inspector
from tests.support.browser import faults
from tests.support.fake_device import fake_session
from tests.support.serving import fake_live_app, idle, point_of, served, touch

pytestmark = pytest.mark.slow

MARKUP = '<img src="missing.png">'


@pytest.fixture
def url(tmp_path):
    inspector = Inspector(Folder(tmp_path))
    inspector.show(fake_live_app)
    with served(inspector.routes()) as address:
        yield address


def test_hover_click_type_and_assert_make_a_rule_that_replays(browser, url, tmp_path):
    events = browser.open(url)
    idle(browser)
    x, y = point_of(browser, "Note 2")
    browser.call("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
    assert browser.until("document.getElementById('selector').textContent") == "Note 2"
    touch(browser, "Add")
    touch(browser, "Title", MARKUP)
    touch(browser, "Save")
    browser.press("3")
    touch(browser, MARKUP)
    browser.click("label", "Rule")
    browser.click("button", "Replay")
    browser.sees("It replays")
    idle(browser)
    browser.click("#save button", "Save")
    browser.sees("Saved")
    flow = load_flow(tmp_path / "rules" / "rule.yaml")
    assert flow.commands[-1].text.startswith("assertVisible: <img") and faults(events, url) == []
    assert run_flow(fake_session(), flow).outcome is Outcome.PASSED
    browser.resize(360, 700, "dark")
    assert MARKUP in browser.text("#entries") and browser.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_by_keyboard_alone_a_crash_is_shown_and_the_app_restarts(browser, url):
    def choose(words):
        while words not in browser.evaluate("document.activeElement.closest('[data-row]')?.innerText ?? ''"):
            browser.press("j")
        browser.press("Enter")
        idle(browser)

    browser.open(url)
    for key in "r", "r", "m":
        idle(browser)
        browser.press(key)
    idle(browser)
    for words in "Settings", "Sync", "Export":
        choose(words)
    assert "The app crashes" in (notice := browser.text("#notice")) and "SettingsActivity.export" in notice
    assert browser.evaluate("document.activeElement.innerText") == "Restart the app"
    browser.press("Enter")
    idle(browser)
    assert browser.text("#notice") == "" and "Note 1" in browser.text("#widgets")
    assert "Rotate to landscape" in (steps := browser.text("#entries")) and "Rotate to portrait" in steps


def test_a_stale_or_wrong_action_does_nothing(url):
    version = requests.get(f"{url}picture").headers["Screen-Version"]
    assert requests.post(f"{url}act/rotate", {"version": version}).ok
    assert requests.post(f"{url}act/rotate", {"version": version}).status_code == 409
    for name, values, cause in [
        ("close", {}, "no action"),
        ("tap", {"position": 999}, "no widget 999"),
        ("type_text", {"position": 0, "text": "x"}, "no text field"),
        ("type_text", {"position": 0, "text": "hunter2" * 2000}, "at most 10000"),
        ("press", {"key": "any"}, "key: Input should be"),
    ]:
        version = requests.get(f"{url}picture").headers["Screen-Version"]
        answer = requests.post(f"{url}act/{name}", values | {"version": version})
        assert answer.status_code in (400, 404) and cause in answer.text and "hunter2" not in answer.text
    assert requests.get(f"{url}panels").text.count("<li") == 2
