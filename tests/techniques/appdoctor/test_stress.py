import io
from dataclasses import replace
from functools import partial
from random import Random

import pytest

from droidsweep.apk.app import Component, IntentFilter
from droidsweep.base.budget import Budget, Meter
from droidsweep.execute.intents import intents
from droidsweep.gui import actions as a
from droidsweep.gui.actions import Fidelity
from droidsweep.history.outcome import outcome_of
from droidsweep.runner import local
from droidsweep.techniques.appdoctor import methods
from droidsweep.techniques.appdoctor.repertoire import ALL, Repertoire
from tests.support.deep_app import crash
from tests.support.fake_app import NotesApp, ScriptedApp
from tests.support.fake_device import APP, FakeDevice, ListRecorder, fake_session
from tests.support.sweeps import Unwatched, fake_sweep, new_sweep, opener, query
from tests.support.trees import PACKAGE, button, column, field

pytestmark = pytest.mark.slow

ACTION, CATEGORY = "android.intent.action.", "android.intent.category."
DEFAULT = (CATEGORY + "DEFAULT",)


def config(tmp_path, text):
    (tmp_path / "droidsweep.toml").write_text(text)
    return tmp_path / "droidsweep.toml"


def found(root):
    return query(root, "SELECT kind, exception, technique, steps FROM findings WHERE verdict = 'verified' ORDER BY ALL")


def test_alone_it_finds_the_lifecycle_crash_and_the_lost_text(tmp_path):
    fake_sweep(tmp_path / "store", techniques="appdoctor", budget="900ev")
    findings = found(tmp_path / "store")
    assert ("crash", "java.lang.IndexOutOfBoundsException", "appdoctor", 3) in findings
    assert [row for row in findings if row[0] == "data-loss"] == [("data-loss", None, "appdoctor", 4)]


def test_the_fixed_twin_yields_nothing(tmp_path):
    fake_sweep(tmp_path / "store", opener(fixed=True), budget="600ev")
    assert query(tmp_path / "store", "FROM findings") == []
    turned = (
        "SELECT DISTINCT activity FROM steps JOIN traces USING (trace) WHERE stage = 'stress' AND action = 'rotate'"
    )
    assert len(query(tmp_path / "store", turned)) == 3


class Saver(ScriptedApp):
    def render(self):
        return column(field("", hint="Title"), button("Save", id="save"), button("Help", id="help"))


class Busy(FakeDevice):
    """Crashes if the app is left while it still saves."""

    is_saving = False

    def perform(self, action, fidelity, *, settle=True):
        was_saving, self.is_saving = self.is_saving, not settle
        if was_saving and action.action == a.PressKey("home"):
            return self._observe(partial(crash, "Main.saved"))
        return super().perform(action, fidelity)


def test_a_form_is_left_while_it_saves_and_the_flow_does_not_wait_either(tmp_path):
    sweep = fake_sweep(tmp_path, lambda _: Busy(Saver), techniques="appdoctor", budget="300ev")
    assert [(kind, steps) for kind, _, _, steps in found(tmp_path)] == [("crash", 2)]
    assert "waitToSettleTimeoutMs: 0" in next(sweep.folder.rglob("flows/*.yaml")).read_text()


def test_what_the_device_lacks_is_skipped_and_noted(tmp_path):
    def without_death(_):
        device = FakeDevice(NotesApp)
        device.profile = replace(
            device.profile, supported={p for p in device.profile.supported if p[0] != "process-death"}
        )
        return device

    sweep = fake_sweep(tmp_path / "store", without_death, techniques="appdoctor", budget="200ev")
    assert any("cannot do process-death" in note for note in outcome_of(sweep).notes)


def session_for(events):
    recorder = ListRecorder()
    session = fake_session(recorder=recorder, meter=Meter(Budget(events, "ev")))
    link = IntentFilter((ACTION + "VIEW",), DEFAULT, ("notes",), ("settings",))
    components = (Component("activity", f"{PACKAGE}.SettingsActivity", exported=True, filters=(link,)),)
    session.app = replace(APP, components=components, permissions=("android.permission.CAMERA",))
    return session, Repertoire(session, Random(0)), recorder


def test_the_random_method_uses_every_action_and_approximates_where_it_can():
    session, repertoire, recorder = session_for(3000)
    methods.at_random(session, repertoire, Random(0))
    used = {(type(step.action), step.fidelity) for step in recorder.steps}
    assert len(ALL) == 21
    assert set(ALL) - {cls for cls, _ in used} == {a.SetNumber, a.MoveSeekBar}  # the app has no picker or slider
    assert (a.LongTap, Fidelity.APPROXIMATE) in used and (a.LongTap, Fidelity.FAITHFUL) not in used


@pytest.mark.parametrize("depth_first", [False, True])
def test_a_systematic_search_ends_having_found_the_crash_after_rotation(depth_first):
    session, repertoire, recorder = session_for(20_000)
    assert methods.systematically(session, repertoire, depth_first=depth_first)
    assert any("MainActivity.delete" in failure.raw for trace in recorder.traces for failure in trace.failures)
    lengths = [len(trace.steps) for trace in recorder.traces]
    assert (max(lengths[:10]) > 3) == depth_first


def test_a_person_can_choose_each_action(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("999\n2\nq\n"))
    fake_sweep(tmp_path / "s", techniques="appdoctor", config=config(tmp_path, '[stress]\nmethod = "interactive"'))
    assert "2  tap on Button #add 'Add'" in capsys.readouterr().err
    assert query(tmp_path / "s", "SELECT activity FROM steps WHERE seq = 1") == [(f"{PACKAGE}.EditActivity",)]


@pytest.mark.parametrize(("last", "status"), [("tapOn: Export", 1), ("assertVisible: Nowhere", 3)])
def test_a_script_is_diagnosed_if_it_crashes_and_is_no_pass_if_it_fails(tmp_path, last, status):
    steps = f"- launchApp\n- tapOn: Add\n- back\n- tapOn: More options\n- tapOn: Settings\n- tapOn: Sync\n- {last}\n"
    (tmp_path / "script.yaml").write_text(f"appId: {PACKAGE}\n---\n{steps}")
    text = '[stress]\nmethod = "scripted"\nscripts = ["script.yaml"]'
    sweep = new_sweep(tmp_path / "s", techniques="appdoctor", config=config(tmp_path, text))
    local.run_sweep(sweep, Unwatched(), opener())
    assert outcome_of(sweep).exit_status == status
    assert [row[3] for row in found(tmp_path / "s")] == ([4] if status == 1 else [])


def sent(kind, declared, target_sdk=35, permissions=(), **fields):
    component = Component(kind, "app.Target", **{"exported": True, "filters": (declared,)} | fields)
    return intents(replace(APP, components=(component,), target_sdk=target_sdk, permissions=permissions))


def test_intents_carry_what_a_real_sender_adds():
    link = IntentFilter((ACTION + "VIEW",), DEFAULT, ("https", "file"), ("*.example.org",), ("/item/",))
    assert [intent.data for intent in sent("activity", link)[0]] == [
        f"https://www.example.org/item/{query}" for query in ("", "?id=1")
    ]
    text, image = sent("activity", IntentFilter((ACTION + "SEND",), DEFAULT, mime_types=("text/*", "image/*")))[0]
    assert text.extras[0].startswith("android.intent.extra.TEXT=")
    assert (image.mime_type, image.extras) == ("image/png", ())
    boot = IntentFilter((ACTION + "BOOT_COMPLETED",))
    assert sent("receiver", boot, permissions=("android.permission.RECEIVE_BOOT_COMPLETED",))[0]


def test_a_main_activity_is_entered_only_if_some_menu_lists_it():
    listed = "android.intent.category.NOTIFICATION_PREFERENCES"
    (intent,) = sent("activity", IntentFilter((ACTION + "MAIN",), (*DEFAULT, listed)))[0]
    assert intent.categories == (listed,)
    assert sent("activity", IntentFilter((ACTION + "MAIN",), DEFAULT)) == ([], [])


def test_settings_opens_the_activity_that_manages_space_though_it_is_not_exported():
    app = replace(APP, components=(Component("activity", "app.Space"), Component("activity", "app.Other")))
    assert [intent.component for intent in intents(replace(app, space_manager="app.Space"))[0]] == ["app.Space"]


def test_no_intent_goes_where_a_phone_would_send_none():
    search = IntentFilter((ACTION + "SEARCH",))
    assert sent("activity", search)[0]
    for closed in ({"exported": False}, {"enabled": False}, {"permission": "app.PRIVATE"}):
        assert sent("activity", search, **closed) == ([], [])
    assert not sent("receiver", IntentFilter((ACTION + "BOOT_COMPLETED",)))[0]
    battery = IntentFilter((ACTION + "BATTERY_LOW",))
    assert sent("receiver", battery, target_sdk=25)[0] and not sent("receiver", battery)[0]
    assert sent("receiver", IntentFilter(("android.provider.Telephony.SMS_RECEIVED",))) == (
        [],
        ["android.provider.Telephony.SMS_RECEIVED"],
    )


@pytest.mark.parametrize("online", [True, False])
def test_the_first_change_of_the_network_is_a_change(online):
    session = fake_session()
    session.device.profile = replace(session.device.profile, online=online)
    session.begin()
    assert a.SetNetwork(not online) in [move.action for move in Repertoire(session, Random(0)).settings()]
