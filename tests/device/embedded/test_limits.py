"""What a phone can do works on the embedded device, and a failure there is blamed on the right side."""

import pytest

from droidsweep.failures.signature import signature_of
from droidsweep.gui import actions as a

pytestmark = pytest.mark.device

ACTIONS = """android.app.action.ADD_DEVICE_ADMIN android.app.action.CONFIRM_DEVICE_CREDENTIAL
android.bluetooth.adapter.action.REQUEST_ENABLE android.intent.action.INSTALL_PACKAGE
android.intent.action.MANAGE_NETWORK_USAGE android.media.action.DISPLAY_AUDIO_EFFECT_CONTROL_PANEL
android.nfc.cardemulation.action.ACTION_CHANGE_DEFAULT android.settings.REQUEST_IGNORE_BATTERY_OPTIMIZATIONS
android.settings.panel.action.WIFI android.telecom.action.CHANGE_DEFAULT_DIALER com.android.keychain.CHOOSER"""


def crash(phone, scenario):
    phone.run(scenario, may_crash=True)
    return signature_of(phone.seen.failures[0], phone.app.package)


@pytest.mark.parametrize(
    ("scenario", "said"),
    [
        ("Natives.thumbnail", ["100"]),
        ("Natives.magnify", ["true"]),
        ("Natives.copyWindow", ["0 ff0000ff"]),
        ("Natives.gif", ["1 500 ffff0000", "null"]),
        ("Natives.pdf", ["%PDF-1.4 true"]),
        ("Natives.files", ["2 1 3", "b 3 true", "ENOENT"]),
        ("Natives.system", ["Linux 100 4096", "true", "/192.0.2.1 null"]),
        ("Natives.exif", ["true", "6"]),
        ("Natives.tls", ["backend.invalid", "true"]),
        ("Natives.media", ["640 false", "48000", "[0, 1]"]),
        ("Natives.time", ["1"]),
        ("Natives.inspect", ["[]"]),
        ("Builtins.providers", ["0", "0", "SecurityException", "SecurityException"]),
        ("Builtins.folders", ["[]", "true"]),
    ],
)
def test_a_call_works_as_on_a_phone(phone, scenario, said):
    assert phone.run(scenario) == said


def test_the_systems_actions_are_taken_by_apps_with_no_icon(phone):
    assert phone.run("Builtins.actions", names=" ".join([*ACTIONS.split(), "test.NONE"])) == ["[test.NONE]", "null"]


def test_each_prompt_of_the_systems_opens_and_can_be_refused(phone):
    for scenario in "capture", "vpn", "certificate", *["role"] * (phone.device.profile.api >= 29):
        assert phone.reset().run(f"Builtins.{scenario}") == [], scenario
        assert phone.perform(a.PressKey("back")) == ["cancelled"], scenario


@pytest.mark.parametrize("booted", [35], indirect=True)  # it came with API 30
@pytest.mark.parametrize(("button", "said"), [("Allow", "0"), ("Deny", "cancelled")])
def test_the_user_decides_on_a_request_to_delete_a_picture(phone, button, said):
    phone.run("Builtins.delete")
    assert phone.tap(button) == [said]


@pytest.mark.parametrize(
    ("scenario", "exception"),
    [
        ("releaseUnheldLock", "RuntimeException"),
        ("readMissingPointer", "IllegalArgumentException"),
        ("loadUnpackedLibrary", "UnsatisfiedLinkError"),
        ("useDesktopClass", "ClassNotFoundException"),
        ("leaveTextUnquoted", "SQLiteException"),
        ("askForNoRow", "IllegalArgumentException"),
    ],
)
def test_a_crash_that_a_phone_has_too_is_the_apps(phone, scenario, exception):
    signature = crash(phone, f"Mistakes.{scenario}")
    assert (signature.exception.rpartition(".")[2], signature.device_limit) == (exception, None)


@pytest.mark.parametrize(
    ("scenario", "reason"),
    [
        ("initialiseTwice", "vulkan"),
        ("renderPdf", "PDF"),
        ("openCamera", "camera2"),
        ("loadCode", "at run time, for test.plugin.Second"),
    ],
)
def test_a_crash_for_what_the_device_lacks_is_the_devices(phone, scenario, reason):
    assert reason in crash(phone, f"Natives.{scenario}").device_limit
