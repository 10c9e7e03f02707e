"""Habits of real devices that the backend has to live with, and what it must leave alone on them."""

import contextlib
import dataclasses
import json

import pytest
from uiautomator2.core import AdbHTTPConnection

from droidsweep.base.errors import BadInput
from droidsweep.device.adb import gate
from droidsweep.device.adb.automation import PORT
from droidsweep.device.adb.link import Link, Server
from droidsweep.device.adb.pool import Pool
from droidsweep.device.port import Environment
from droidsweep.execute.session import Session
from droidsweep.gui import actions as a
from droidsweep.gui.actions import BoundAction
from tests.rig.fixtures import TIMING
from tests.rig.phone import OLD_TARGET, SETTINGS
from tests.support.fake_device import FakeDevice, ListRecorder, act
from tests.support.trees import PACKAGE

pytestmark = pytest.mark.slow

BRIEF = dataclasses.replace(TIMING, timeout=10, settle=2)
PICKER = "com.google.android.documentsui/com.android.documentsui.picker.PickActivity"
PROMPT = "com.google.android.packageinstaller/com.android.packageinstaller.permission.ui.GrantPermissionsActivity"


@pytest.fixture
def plug(rig, app):
    """A phone with these attributes, and a session on it."""
    with contextlib.ExitStack() as stack:

        def plugged(target_sdk=app.target_sdk, settings=(), **attributes):
            build = dataclasses.replace(app, min_sdk=14, target_sdk=target_sdk)
            phone = rig.add(FakeDevice(), build)
            vars(phone).update(attributes)
            phone.settings.update(settings)
            device = stack.enter_context(contextlib.closing(Pool(BRIEF, (phone.serial,)).lease(phone.serial)))
            session = Session(device, build, Environment(), ListRecorder())
            session.begin()
            return phone, session

        yield plugged


def do(session, action):
    return session.perform(BoundAction(action)).after


def felt(phone):
    return [action for action in phone.device.performed if not isinstance(action, a.Wait)]


def was_tapped(phone, session):
    phone.received.clear()
    do(session, a.TapPoint(100, 100))
    return "click" in [words[0] for words in phone.received]


@pytest.mark.parametrize("style", ["names", "samsung", "nougat"])
def test_a_hidden_keyboard_a_text_handle_and_the_status_bar_are_known_in_each_style(plug, style):
    phone, session = plug(style=style)
    act(session, a.Tap, "Note 1")
    act(session, a.SetText, "title", "milk")
    seen = do(session, a.Swipe(500, 0, 500, 900))
    assert a.PressKey("back") not in felt(phone)
    assert felt(phone)[-1] == a.Swipe(500, 25, 500, 900)
    assert (seen.activity, len(seen.tree)) == (f"{PACKAGE}.EditActivity", len(phone.shown.tree))


@pytest.mark.parametrize("style", ["names", "samsung"])
def test_androids_warnings_about_the_app_are_accepted_after_every_wipe(plug, style):
    others = ["DeprecatedAbiDialog", "Notes"]  # the one about page sizes has the app's label for a title
    phone, session = plug(target_sdk=27, warns_of=others, style=style)
    assert session.current.tree
    assert session.begin().after.tree
    assert phone.accepted == {OLD_TARGET, *others}


def test_a_full_screen_app_is_not_covered_by_the_notice_about_it(plug):
    phone, session = plug(immersive=True)
    assert session.current.tree
    session.device.close()
    assert phone.settings == SETTINGS


@pytest.mark.parametrize("title", ["StatusBar", "ActionsDialog", "Autofill save"])
def test_any_system_window_that_takes_the_input_is_closed_or_else_left_untouched(plug, title):
    phone, session = plug(api=29)
    phone.cover = title
    assert do(session, a.Wait(0)).tree
    assert phone.cover is None
    phone.cover, phone.cover_stays = title, True
    assert do(session, a.Wait(0)).tree is None
    assert not was_tapped(phone, session)


@pytest.mark.parametrize("away", [[a.StopStart()], [a.ProcessDeath()], [a.PressKey("home"), a.Launch()]], ids=str)
def test_the_rotation_outlasts_a_visit_to_the_launcher(plug, away):
    phone, session = plug()
    for action in a.Rotate("landscape"), *away:
        do(session, action)
    assert phone.app_rotation == 1


def test_a_rotation_is_set_again_after_android_has_moved_the_lock(plug):
    phone, session = plug()
    do(session, a.Rotate("landscape"))
    phone.put("system user_rotation", "0")  # as on a visit to an activity that is always upright
    do(session, a.Rotate("landscape"))
    assert phone.app_rotation == 1


def test_an_app_that_switched_its_icon_is_launched_and_the_rotation_stays_locked(plug):
    phone, session = plug(launcher=f"{PACKAGE}.BlueIcon")
    assert session.current.tree
    assert phone.settings["system accelerometer_rotation"] == "0"


@pytest.mark.parametrize("api", [33, 34, 35])
def test_an_app_with_a_very_old_target_installs(plug, api):
    assert plug(target_sdk=19, api=api)[1].current.tree


def test_an_install_that_ends_with_a_warning_has_succeeded(plug):
    assert plug(install_warning="Error occurred during dexopt when processing external profiles")[1].current.tree


def test_an_older_build_replaces_a_copy_that_was_tested_here_and_no_other(rig, app, tmp_path):
    builds = [dataclasses.replace(app, apks=(tmp_path / f"{code}.apk",), version_code=code) for code in (1, 2, 3)]
    for build in builds:
        build.apks[0].write_text(str(build.version_code))
    phone = rig.add(FakeDevice(), *builds)

    def install(build):
        with contextlib.closing(Pool(BRIEF).lease()) as device:
            device.install(build)

    install(builds[1])
    install(builds[0])
    assert phone.installed[PACKAGE][0] == builds[0]
    phone.files["/data/app/owners.apk"], phone.installed[PACKAGE] = b"3", (builds[2], ["/data/app/owners.apk"])
    with pytest.raises(BadInput, match="a newer version is installed"):
        install(builds[0])
    assert phone.installed[PACKAGE][0] == builds[2]


def test_a_device_that_refuses_settings_is_refused(plug):
    with pytest.raises(BadInput, match="USB debugging"):
        plug(guards_settings=True)


def test_a_device_with_another_user_in_front_is_refused_before_the_owners_data_is_wiped(rig, plug):
    with pytest.raises(BadInput, match="am switch-user 0"):
        plug(user=10)
    assert "pm" not in [words[0] for words in rig.phones[0].received]


def test_swapping_in_a_gated_copy_spares_the_apps_data_in_other_profiles(plug, app, monkeypatch):
    phone, session = plug(other_profiles={PACKAGE})
    monkeypatch.setattr(gate, "gated_copy", lambda original, sites: dataclasses.replace(original, label="Copy"))
    session.device.expect(app, ["a.B.run"])
    session.begin()
    session.device.close()
    assert (phone.installed, phone.other_profiles) == ({}, {PACKAGE})


def test_a_trace_begins_in_light_mode_on_a_dark_phone(plug):
    phone, session = plug(night="yes")
    phone.device.performed.clear()
    do(session, a.SetDarkMode(True))
    assert felt(phone) == [a.SetDarkMode(True)]
    session.begin()
    session.device.close()
    assert phone.night == "yes"


@pytest.mark.parametrize(("unused", "used"), ["01", "10"])
def test_mobile_data_goes_off_and_comes_back_as_the_sim_in_use_had_it(plug, unused, used):
    sims = {"global multi_sim_data_call": "2", "global mobile_data": unused, "global mobile_data2": used}
    phone, session = plug(settings=sims)
    do(session, a.SetNetwork(False))
    assert phone.settings["global mobile_data2"] == "0"
    session.device.close()
    assert phone.settings == SETTINGS | sims


def test_wifi_that_flight_mode_turned_off_stays_off(plug):
    phone, session = plug(settings={"global wifi_on": "3"})
    do(session, a.SetNetwork(False))
    session.device.close()
    assert phone.settings["global wifi_on"] == "3"


@pytest.mark.parametrize(
    ("physical", "foreign", "used"),
    [(False, PICKER, True), (True, PICKER, False), (True, PROMPT, True)],
    ids=["emulator's picker", "phone's picker", "phone's prompt"],
)
def test_the_files_of_a_phones_owner_are_neither_read_nor_touched(plug, physical, foreign, used):
    phone, session = plug(physical=physical)
    phone.foreign = foreign
    assert bool(do(session, a.Wait(0)).tree) == used
    assert was_tapped(phone, session) == used


def test_the_automation_server_takes_no_call_at_its_published_path(plug):
    phone, _ = plug()
    with AdbHTTPConnection(Link(Server(10), phone.serial).device, PORT) as connection:
        connection.request("POST", "/jsonrpc/0", json.dumps({"id": 1, "method": "getLastToast", "params": []}))
        assert connection.getresponse().read() == b"Not Found!!!"
