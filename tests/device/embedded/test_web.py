"""Pages in a WebView."""

from contextlib import closing

import pytest

from droidsweep.apk.load import load_app
from droidsweep.device.embedded.device import API_LEVELS, EmbeddedDevice
from droidsweep.device.port import Environment
from droidsweep.gui import actions as a
from droidsweep.gui.tree import Flag
from droidsweep.http.recording import Recording
from tests.support.apk_builder import app_or_skip
from tests.support.command import as_json
from tests.support.exchanges import exchange, request, response
from tests.support.screen_phone import ScreenPhone

pytestmark = pytest.mark.device

ACCOUNT = "file:///android_asset/account.html"
HTML = {"Content-Type": "text/html"}
FAR = """<p id="stock"></p><form method="post" action="/buy"><input id="what" name="what"></form>
<script>fetch("/stock").then(answer => answer.text()).then(text => stock.textContent = text)</script>"""


@pytest.fixture(scope="module")
def booted():
    answers = [
        exchange("GET /", response(FAR, headers=HTML)),
        exchange("GET /stock", "3 left"),
        exchange(request("POST /buy", "what=tea"), response(status=303, headers={"Location": "/done"})),
        exchange("GET /done", response("Bought", headers=HTML)),
    ]
    with closing(EmbeddedDevice(API_LEVELS[-1], recording=Recording(answers))) as device:
        yield ScreenPhone(device, load_app(app_or_skip("hybrid")))


def opened(phone, url="file:///android_asset/probes.html"):
    return phone.perform(a.SendIntent("activity", "test.hybrid.Main", extras=(f"url={url}",)))


def said(phone):
    return next((widget.text for widget in phone.seen.tree if widget.resource_id == "said"), "")


def test_a_form_is_in_the_tree_and_reaches_the_app(phone):
    assert [(w.short_class, w.resource_id, w.label) for w in phone.seen.tree if w.has(Flag.CLICKABLE)] == [
        ("EditText", "name", "Name"),
        ("CheckBox", "gift", "Gift"),
        ("Button", "order", "Order"),
        ("View", "photo", "Add a photo"),
    ]
    assert phone.tap("order").seen.toasts == []  # the field is required
    phone.on("name", a.SetText, "Bob").on("name", a.SetText, "Adam").perform(a.EraseText(1))
    assert phone.tap("order").seen.toasts == ["Ordered by Ada"] and "Thanks for 3 letters" in phone.texts


def test_time_is_virtual_and_random_numbers_repeat(phone):
    first = said(opened(phone).tap("clock"))
    assert first.startswith("17499888") and said(opened(phone.reset()).tap("clock")) == first
    assert said(phone.tap("timer").perform(a.Wait(50_000))) == first
    assert said(phone.perform(a.Wait(10_000))) == "later"


def test_local_storage_lasts_as_long_as_the_apps_files(phone):
    assert said(opened(phone).tap("count")) == "1"
    assert said(opened(phone.perform(a.Stop())).tap("count")) == "2"
    assert said(opened(phone.reset()).tap("count")) == "1"


def test_a_login_lasts_until_the_app_or_the_user_clears_it(phone):
    def visit():
        return said(opened(phone, ACCOUNT).tap("visit"))

    assert [visit(), visit()] == ["null undefined", "visit=first kept"]
    phone.device.save_data()
    phone.reset().device.reset_to_saved(phone.app, Environment())
    assert visit() == "visit=again kept"
    phone.tap("forget")
    assert visit() == "null undefined"
    phone.perform(a.ClearState())
    assert visit() == "null undefined"


def test_a_page_sees_the_phone_and_is_refreshed_only_when_its_time_is_up(phone):
    phone.perform(a.SetLocale("de-DE")).perform(a.Rotate("landscape"))
    assert said(opened(phone, ACCOUNT).tap("phone")) == "de-DE 720"
    assert "Tea shop" in phone.perform(a.Wait(900_000)).texts


def test_a_device_limit_behind_the_bridge_is_reported(phone):
    tree = opened(phone, ACCOUNT).seen.tree
    position = next(at for at, widget in enumerate(tree) if widget.label == "work")
    (failure,) = phone.device.perform(
        a.BoundAction(a.Tap(a.Target.of(tree, position)), position), a.Fidelity.FAITHFUL
    ).failures
    assert "droidsweep device limit: it needs a WebView's service workers" in failure.raw


def test_errors_in_a_script_or_the_bridge_do_not_end_the_app(phone):
    assert "missing" in opened(phone).tap("broken").seen.log[-1].message
    assert said(phone.tap("fail")) == "Java exception was raised during method invocation undefined undefined"


def test_a_dialog_waits_for_the_user(phone):
    assert "Sure?" in opened(phone).tap("confirm").texts
    assert said(phone.tap("button1")) == "true"


def test_links_history_and_scrolling(phone):
    assert opened(phone).tap("own link").seen.toasts == ['["Probes",42]']
    assert "Tea shop" in phone.tap("next page").texts
    assert "jump" in phone.perform(a.PressKey("back")).tap("jump").perform(a.PressKey("back")).texts
    assert "Line 20" not in phone.texts and "Line 20" in phone.on("WebView", a.Scroll, "down").texts


def test_a_saved_history_is_restored(phone):
    assert "jump" in opened(phone).perform(a.Relaunch()).texts
    assert "Tea shop" in phone.perform(a.PressKey("back")).texts


def test_a_page_that_the_app_gave_as_text_is_restored(phone):
    assert "Milk" in opened(phone, "<p>Milk</p>").perform(a.Relaunch()).texts


def test_requests_pass_through_the_recording(phone):
    assert "3 left" in opened(phone).tap("far page").texts
    assert [(seen.status, seen.source) for seen in phone.seen.requests] == [(200, "recorded")] * 2
    assert "Bought" in phone.on("what", a.SetText, "tea").perform(a.PressKey("enter")).texts
    assert "net::ERR_NAME_NOT_RESOLVED" in opened(phone, "https://shop.test/unknown").texts


def test_a_sweep_finds_and_replays_the_bugs_behind_the_form_and_the_photo(tmp_path):
    options = "--techniques", "ape", "--budget", "300ev", "--workers", 1, "--store", tmp_path
    findings = as_json("sweep", app_or_skip("hybrid"), *options, status=1)["findings"]
    assert {(finding["title"].partition(":")[0], finding["verdict"]) for finding in findings} == {
        ("ArrayIndexOutOfBoundsException in Main.book", "verified"),
        ("IllegalStateException in Main.onActivityResult", "verified"),
    }
