"""What the backend does to an app, and what it sees of it, through the real adb server."""

import dataclasses
import random
import threading

import pytest

from droidsweep.base.budget import Budget, Meter
from droidsweep.execute.executor import play
from droidsweep.execute.explore import explore
from droidsweep.execute.scenario import Scenario, moves_of
from droidsweep.failures.signature import signature_of
from droidsweep.gui import actions as a
from droidsweep.gui.actions import BoundAction, Fidelity
from droidsweep.gui.tree import Flag
from droidsweep.techniques.ape.monkey import MonkeyPolicy
from tests.rig.fixtures import TIMING
from tests.rig.phone import SETTINGS
from tests.support.fake_app import ScriptedApp
from tests.support.fake_device import act, fake_session
from tests.support.trees import PACKAGE, button, column, field, find, node

pytestmark = pytest.mark.slow

CAMERA = "android.permission.CAMERA"


def do(session, action):
    return session.perform(BoundAction(action)).after


def text(session, words):
    return session.current.tree[find(session.current.tree, words)].text


def test_random_input_shows_the_same_screens_as_on_the_device_itself(session):
    def screens(trace):
        widgets = [[w._replace(input_type=0) for w in step.after.tree or ()] for step in trace.steps]
        return widgets, [(step.after.activity, len(step.after.failures)) for step in trace.steps]

    direct = fake_session(meter=Meter(Budget(150, "ev")))
    explore(direct, MonkeyPolicy(random.Random(1), session.device.profile))
    traces = direct.recorder.traces
    assert len({step.action.kind for trace in traces for step in trace.steps}) > 5
    for trace in traces:
        assert screens(play(session, Scenario(moves_of(trace)))) == screens(trace)


def test_a_dialog_is_told_from_the_window_under_it(session):
    dialog = act(session, a.LongTap, "Note 2").after
    assert (dialog.tree.floating, dialog.activity) == (True, f"{PACKAGE}.MainActivity")
    assert dialog.tree.label(0) == "Delete this note?"


@pytest.mark.parametrize(
    "typed", ["a b", 'it\'s; "$(id)" `x` & \\ 100%s', "größe 字 😀😎 ..", "two\nlines", "-n", "x" * 5000, ""], ids=ascii
)
def test_text_arrives_exactly_and_the_keyboard_goes(session, phone, typed):
    phone.clipboard = "the owner's"
    act(session, a.Tap, "Note 1")
    act(session, a.SetText, "title", typed)
    assert (phone.device.task.title, text(session, "title"), phone.keyboard) == (typed, typed, False)
    assert do(session, a.PressKey("back")).activity == f"{PACKAGE}.MainActivity"
    session.device.close()
    assert phone.clipboard == "the owner's"


@pytest.mark.parametrize(("index", "title"), [(1, "Note 2"), (7, "Note 8"), (10, "Note 3")])
def test_a_row_is_selected_by_its_place_in_the_whole_list(session, index, title):
    act(session, a.Scroll, "notes", "down")
    act(session, a.SelectItem, "notes", index)
    assert text(session, "title") == title


class Dials(ScriptedApp):
    def render(self):
        picker = node("NumberPicker", button("less"), field("5"), button("more"), id="picker")
        return column(button("top"), picker, node("SeekBar", id="bar"))


def test_pickers_and_seek_bars_get_gestures_in_the_right_places(phone, begin):
    phone.device.script = Dials
    session = begin()
    phone.device.performed.clear()
    for kind, name, amount in (a.SetNumber, "picker", 2), (a.SetNumber, "picker", -1), (a.MoveSeekBar, "bar", 100):
        act(session, kind, name, amount)
    *taps, drag = (action for action in phone.device.performed if not isinstance(action, a.Wait))
    tree = session.current.tree
    assert [next(w.text for w in tree if w.text and w.top <= tap.y < w.bottom) for tap in taps] == [
        "more",
        "more",
        "less",
    ]
    assert (drag.x2, drag.y2 // 100) == (1079, 4)


@pytest.mark.parametrize(
    ("action", "felt"),
    [
        (a.Rotate("reverse-landscape"), None),
        (a.Relaunch(), None),
        (a.PauseResume(), None),
        (a.LowMemory(), None),
        (a.SetDarkMode(True), None),
        (a.SetFontScale(130), None),
        (a.SetNetwork(False), None),
        (a.OpenLink("notes://settings?a=1&b='2'"), None),
        (a.SendIntent("activity", f"{PACKAGE}.EditActivity", "SEND", ("X",), "", "text/*", ("k=v w=1",)), None),
        (a.SetPermission(CAMERA, False), [a.SetPermission(CAMERA, False), a.Launch()]),
        (a.StopStart(), [a.PressKey("home"), a.Launch()]),
        (a.ProcessDeath(), [a.PressKey("home"), a.Kill(), a.Launch()]),
        (a.EraseText(2), [a.PressKey("backspace")] * 2),
        (a.Swipe(500, 0, 500, 900), [a.Swipe(500, 25, 500, 900)]),  # not from the status bar
    ],
    ids=lambda value: getattr(value, "kind", ""),
)
def test_an_action_reaches_the_app_and_leaves_the_phone_as_it_was(session, phone, action, felt):
    phone.device.performed.clear()
    assert do(session, action).tree
    assert [each for each in phone.device.performed if not isinstance(each, a.Wait)] == (felt or [action])
    session.device.close()
    assert (phone.settings, phone.night, phone.pid) == (SETTINGS, "no", None)


def test_a_reset_undoes_the_data_and_the_conditions_of_the_last_trace(session, phone):
    first = session.current
    act(session, a.LongTap, "Note 1")
    act(session, a.Tap, "Delete")
    for action in a.Rotate("landscape"), a.SetDarkMode(True), a.SetNetwork(False), a.SetFontScale(200):
        do(session, action)
    assert session.begin().after == first
    assert phone._conditions() == []


@pytest.mark.parametrize(
    ("policy", "granted", "fixed"), [("grant", True, False), ("ask", False, False), ("deny", False, True)]
)
def test_permissions_follow_the_policy_at_every_reset(begin, phone, policy, granted, fixed):
    begin(permissions=policy).begin()
    assert (CAMERA in phone.granted, CAMERA in phone.fixed) == (granted, fixed)


def test_nothing_is_sent_to_another_app(session, phone):
    assert do(session, a.PressKey("home")).tree is None
    phone.received.clear()
    do(session, a.TapPoint(100, 100))
    assert "click" not in [words[0] for words in phone.received]
    assert do(session, a.Launch()).tree


def test_a_toast_is_told_once_and_a_system_dialog_is_closed(session, phone):
    phone.toast, phone.cover = "Saved", "Application Not Responding: com.android.systemui"
    assert [do(session, a.Wait(0)).notices for _ in range(2)] == [("Saved",), ()]
    assert phone.cover is None


def test_there_are_no_approximate_actions(session):
    assert {fidelity for _, fidelity in session.device.profile.supported} == {Fidelity.FAITHFUL}
    assert session.device.screenshot().startswith(b"\x89PNG")


class Restless(ScriptedApp):
    def render(self):
        return column(button("0", flags=Flag.SELECTED), node("TextView", text=str(random.random())))


def test_a_screen_that_never_rests_is_returned_as_unsettled(phone, begin):
    phone.device.script = Restless
    phone.on_call = lambda _: phone.perform(a.Wait(1))
    seen = begin(dataclasses.replace(TIMING, settle=0.3)).current
    assert (seen.tree.label(0), seen.settled) == ("0", False)


def test_a_crash_is_read_from_the_log_with_the_signature_that_it_has_anywhere(session):
    def crash(session):
        do(session, a.OpenLink("notes://settings"))
        act(session, a.Tap, "Sync")
        [failure] = act(session, a.Tap, "Export").after.failures
        return signature_of(failure, PACKAGE)

    direct = fake_session()
    direct.begin()
    assert crash(session) == crash(direct)
    assert session.current.tree is None
    assert do(session, a.Launch()).failures == ()


def fatal(process, thrown="java.lang.IllegalStateException"):
    return f"FATAL EXCEPTION: main\nProcess: {process}, PID: 77\n{thrown}\n\tat {PACKAGE}.A.b(A.java:1)"


def test_only_this_apps_failures_since_the_reset_count(phone, begin):
    phone.write_log(77, "E", "AndroidRuntime", fatal(PACKAGE))
    session = begin()
    phone.write_log(77, "E", "AndroidRuntime", fatal(f"{PACKAGE}.other"))
    phone.write_log(phone.pid, "E", "CrashReporter", f"java.io.IOException: caught\n\tat {PACKAGE}.A.b(A.java:1)")
    assert do(session, a.Wait(0)).failures == session.steps[0].after.failures == ()
    phone.write_log(77, "E", "AndroidRuntime", fatal(f"{PACKAGE}:sync"))
    assert [failure.kind for failure in do(session, a.Wait(0)).failures] == ["crash"]


def test_a_crash_that_the_apps_own_handler_swallows_counts_once_the_process_is_gone(session, phone):
    phone.write_log(phone.pid, "E", "CrashReporter", f"java.io.IOException: fatal\n\tat {PACKAGE}.A.b(A.java:1)")
    phone.stop()
    assert "IOException: fatal" in do(session, a.Wait(0)).failures[0].raw


def test_a_native_crash_waits_for_its_backtrace(session, phone):
    pid = phone.pid
    phone.write_log(
        pid, "F", "libc", f"Fatal signal 11 (SIGSEGV), code 1 in tid {pid} (a), pid {pid} ({PACKAGE[-15:]})"
    )
    tombstone = f"""*** *** *** *** *** ***
pid: {pid}, tid: {pid}, name: a  >>> {PACKAGE} <<<
signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x0
backtrace:
      #00 pc 00001234  /data/app/x/lib/arm64/libnotes.so (parse+20)"""

    def later():
        phone.write_log(99, "F", "DEBUG", tombstone)
        phone.write_log(98, "E", "tombstoned", "Tombstone written to: tombstone_01")

    threading.Timer(0.6, later).start()
    [failure] = do(session, a.Wait(0)).failures
    assert (failure.kind, signature_of(failure, PACKAGE).top_app_frame) == ("native", "parse")


def test_a_blocked_main_thread_becomes_an_anr(begin, phone):
    session = begin(dataclasses.replace(TIMING, settle=0.3))
    phone.blocked = True
    assert [failure.kind for failure in do(session, a.Wait(0)).failures] == ["anr"]
    assert phone.pid is None
