import pytest

from droidsweep.base.errors import BadInput
from droidsweep.flows import run_commands, run_flow
from droidsweep.gui import actions as a
from droidsweep.gui.trace import EndReason
from tests.support.fake_app import Crash, NotesApp, ScriptedApp
from tests.support.fake_device import fake_session

SETTINGS = "- openLink: notes://settings\n"


def performed(result):
    return [step.action for step in result.trace.steps[1:]]


def waited(result):
    return sum(action.duration_ms for action in performed(result) if isinstance(action, a.Wait))


@pytest.mark.parametrize(
    ("commands", "actions"),
    [
        ("- launchApp: {clearState: true}", []),
        ("- stopApp\n- clearState\n- runFlow: {commands: [launchApp]}", []),
        ("- launchApp\n- launchApp", [a.Stop(), a.Launch()]),
        ("- back\n- launchApp: {clearState: true}", [a.PressKey("back"), a.ClearState(), a.Launch()]),
        ("- killApp\n- launchApp: {stopApp: false}", [a.Kill(), a.Launch()]),
        ("- stopApp\n- clearState", [a.Stop(), a.ClearState()]),
        ("- tapOn: {point: '50%, 50%'}", [a.TapPoint(540, 960)]),
        ("- longPressOn: {id: add, point: '10,20'}", [a.TapPoint(10, 120, "long")]),
        ("- doubleTapOn: {point: '1,2'}", [a.TapPoint(1, 2, "double")]),
        ("- tapOn: {point: '1,2', repeat: 2, delay: 70}", [a.TapPoint(1, 2), a.Wait(70), a.TapPoint(1, 2)]),
        ("- tapOn: {point: '1,2', retryTapIfNoChange: true}", [a.TapPoint(1, 2)] * 2),
        ("- eraseText\n- hideKeyboard", [a.EraseText(50), a.HideKeyboard()]),
        ("- pressKey: remote MENU", [a.PressKey("menu")]),
        ("- scroll", [a.Swipe(540, 960, 540, 192)]),
        ("- swipe: {direction: left, duration: 9}", [a.Swipe(972, 960, 108, 960, 9)]),
        ("- swipe: {from: Add, direction: RIGHT}", [a.Swipe(540, 150, 972, 150)]),
        (
            "- setOrientation: landscapeLeft\n- swipe: {start: '50%,50%', end: '1,2'}",
            [a.Rotate("landscape"), a.Swipe(960, 540, 1, 2)],
        ),
        ("- waitForAnimationToEnd", [a.Wait(250)]),
        ("- repeat: {times: 2, commands: [hideKeyboard]}", [a.HideKeyboard()] * 2),
        ("- runFlow: {when: {platform: iOS}, commands: [pressKey: Lock]}", []),
        ("- runFlow: {when: {true: false}, commands: [back]}", []),
        ("- droidsweep: relaunch\n- droidsweep: {do: hold, site: a.B.c}", [a.Relaunch(), a.Hold("a.B.c")]),
    ],
)
def test_commands_become_actions(run, commands, actions):
    result = run(commands)
    assert (result.outcome, performed(result)) == ("passed", actions)


@pytest.mark.parametrize(
    "commands",
    [
        "- tapOn: Add\n- tapOn: Title\n- inputText: Milky\n- eraseText: 1\n- tapOn: Save\n- assertVisible: Milk",
        "- longPressOn: Note 1\n- tapOn: Delete\n- assertNotVisible: Note 1",
        SETTINGS + "- doubleTapOn: Sync\n- assertVisible: {text: Sync, checked: false}",
        SETTINGS + "- tapOn: Export\n- assertVisible: {text: Exported, selected: true}",
        SETTINGS + "- tapOn: Export\n- extendedWaitUntil: {notVisible: Exporting, timeout: 3000}",
        "- scrollUntilVisible: {element: Note 30}\n- scrollUntilVisible: {element: Note 2, direction: UP}",
        "- droidsweep: {do: scroll, target: Note 1, direction: down}\n- assertVisible: Note 9",
        "- droidsweep: {do: scroll, target: {point: '9,250'}, direction: down}\n- assertVisible: Note 9",
        "- repeat: {while: {notVisible: Note 20}, commands: [scroll]}\n- assertVisible: Note 20",
        "- runFlow: {when: {visible: Add}, commands: [tapOn: Add]}\n- assertVisible: Title",
        "- runFlow: {when: {visible: Welcome}, commands: [tapOn: Skip]}",
        "- tapOn: {text: Skip, optional: true}\n- runFlow: {optional: true, commands: [assertVisible: Skip]}",
    ],
)
def test_flows_that_pass(run, commands):
    result = run(commands, notes=40)
    assert (result.outcome, result.trace.end_reason) == ("passed", EndReason.DONE), str(result)


@pytest.mark.parametrize(
    ("commands", "outcome", "line", "reason"),
    [
        ("- tapOn: Add\n- tapOn: Send", "diverged", 4, 'EditActivity shows "Title", "Body", "Save"'),
        ("- back\n- tapOn: Add", "diverged", 4, "the app is not in front"),
        ("- assertVisible: Milk", "assertion-failed", 3, "not visible"),
        (
            "- repeat:\n    times: 2\n    commands:\n      - assertNotVisible: Add",
            "assertion-failed",
            6,
            "still visible",
        ),
        ("- scrollUntilVisible: {element: Note 99}", "diverged", 3, '"Note 8"'),
        ("- repeat: {while: {visible: Add}, commands: []}", "diverged", 3, "after 1,000 rounds"),
        (SETTINGS + "- tapOn: Sync\n- tapOn: {id: export, optional: true}\n- back", "crashed", 5, "NullPointer"),
    ],
)
def test_flows_that_fail(run, commands, outcome, line, reason):
    result = run(commands)
    assert (result.outcome, result.command.line) == (outcome, line)
    assert reason in result.reason


def test_timeouts_count_from_the_last_interaction(run):
    assert waited(run("- tapOn: Gone")) == 17_000
    assert waited(run("- tapOn: {text: Gone, optional: true}\n" * 2)) == 7_000
    early = run(SETTINGS + "- tapOn: Export\n- extendedWaitUntil: {visible: Exported, timeout: 2999}")
    assert (early.outcome, waited(early)) == ("assertion-failed", 2999)


def test_a_written_flow_is_never_repaired(run):
    assert run("- pressKey: Remote Menu\n- tapOn: Settings", settings_label="Options").outcome == "diverged"


def test_an_app_that_never_starts_is_no_pass(load):
    class Leaves(ScriptedApp):
        def __init__(self, data):
            self.stack = []

    class Dies(NotesApp):
        def render(self):
            raise Crash("java.lang.Error", "MainActivity.onCreate")

    assert run_flow(fake_session(Leaves), load("- launchApp")).outcome == "diverged"
    assert run_flow(fake_session(Dies), load("- launchApp")).outcome == "crashed"


@pytest.mark.parametrize(
    "command", ["pressKey: Lock", "clearState: other.app", "droidsweep: {do: low-memory, approximate: true}"]
)
def test_what_the_device_cannot_do_is_refused_before_it_starts(load, command):
    session = fake_session()
    with pytest.raises(BadInput, match=r"flow\.yaml:4"):
        run_flow(session, load(f"- back\n- {command}"))
    assert session.device.resets == 0


def test_within_an_open_trace_nothing_is_reset(load):
    session = fake_session()
    session.begin()
    assert run_commands(session, load("- launchApp: {clearState: true}\n- tapOn: Add")).outcome == "passed"
    assert (session.device.resets, [step.action.kind for step in session.steps]) == (1, ["reset", "tap"])


def test_a_secret_on_screen_stays_out_of_the_message(run):
    result = run("- tapOn: Add\n- tapOn: Title\n- inputText: ${PIN}\n- assertVisible: x${PIN}", {"PIN": "hunter2" * 9})
    assert '"${PIN}"' in result.reason and "hunter" not in str(result)


def test_a_tap_skips_settling_only_for_a_timeout_of_zero(load, monkeypatch):
    session, settles = fake_session(), []
    perform = session.device.perform
    monkeypatch.setattr(session.device, "perform", lambda *args, settle: settles.append(settle) or perform(*args))
    taps = ["point: '1,2', waitToSettleTimeoutMs: 500", "point: '1,2'", "id: add, waitToSettleTimeoutMs: 0"]
    run_flow(session, load("\n".join(f"- tapOn: {{{tap}}}" for tap in taps)))
    assert settles == [True, True, False]
