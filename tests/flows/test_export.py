from functools import partial

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from droidsweep.base.text import decode
from droidsweep.device.port import Environment
from droidsweep.flows import export_flow, parse_flow, repaired_text, run_flow
from droidsweep.gui import actions as a
from droidsweep.gui.actions import BoundAction, Fidelity, Target
from droidsweep.gui.trace import EndReason
from droidsweep.gui.tree import Flag
from tests.support.fake_app import ScriptedApp
from tests.support.fake_device import APP, SUPPORTED, act, fake_session
from tests.support.trees import button, column, dialog, field, label, listing, node

AWKWARD = [
    "",
    " ",
    "no",
    "007",
    "${A}",
    "\\${A}",
    "${a ${b}",
    "a: b # c",
    "x # for Maestro",
    "\"'\\",
    "a\nb\x00\x85\u2028",
]
AWKWARD += ["\ud800😀", "(.*", "Note 1", "é}" * 300, "ab\n" * 300 + "a", ' # was ["a", "", "", ""]']
TEXTS = st.sampled_from(AWKWARD) | st.text(max_size=6)
PLAIN = [
    a.TapPoint(9, 250, "long"), a.Swipe(5, 900, 5, 100), a.EraseText(2), a.PressKey("back"), a.PressKey("menu"),
    a.PressKey("search"), a.PressKey("home"), a.HideKeyboard(), a.Rotate("landscape"), a.Wait(3000), a.Launch(),
    a.Stop(), a.Kill(), a.ClearState(), a.OpenLink("notes://settings"), a.PauseResume(), a.StopStart(), a.Relaunch(),
    a.SendIntent("activity", "a.B$C", "VIEW", categories=("x, y", "${z}")), a.SetPermission("p", False),
    a.SetNetwork(False),
    a.SetStorage(True), a.SetDarkMode(True), a.SetFontScale(130), a.LowMemory(), a.Hold("a.B.c"), a.Release("a.B.c"),
    a.OpenNotifications(), a.OpenHomeScreen(), a.AwaitAlarm(), a.SetLocale("de-DE"), a.SetLocale(),
    a.SetTimeZone("Asia/Tokyo"),
]  # fmt: skip


def replay(text, session=None, variables=None):
    return run_flow(session or fake_session(), parse_flow(decode(text.encode()), variables))


def saved(text, make_session):
    """The repaired text. It runs to the same screen with no repair."""
    first = replay(text, make_session())
    text = repaired_text(text, parse_flow(text), first)
    second = replay(text, make_session())
    assert first.repairs and not second.repairs
    assert (second.outcome, second.trace.steps[-1].after) == (first.outcome, first.trace.steps[-1].after)
    return text


def record(*steps, **options):
    session = fake_session(**options)
    session.begin()
    for step in steps:
        act(session, *((a.Tap, step) if isinstance(step, str) else step))
    return session.end(EndReason.DONE)


def facts(trace):
    return [(step.action, step.fidelity, step.after) for step in trace.steps]


def draw_action(draw, tree):
    if tree is None or draw(st.integers(0, 3)) == 3:
        return BoundAction(draw(st.sampled_from(PLAIN) | TEXTS.map(a.TypeText)))
    offers = [
        (Flag.EDITABLE, lambda target: a.SetText(target, draw(TEXTS))),
        (Flag.CLICKABLE, a.Tap),
        (Flag.CLICKABLE, a.DoubleTap),
        (Flag.LONG_CLICKABLE, a.LongTap),
        (Flag.SCROLLABLE, lambda target: a.Scroll(target, "down")),
        (Flag.SCROLLABLE, lambda target: a.SelectItem(target, 7)),
    ]
    make, position = draw(st.sampled_from([(m, p) for flag, m in offers for p, w in enumerate(tree) if w.has(flag)]))
    return BoundAction(make(Target.of(tree, position)), position)


@settings(derandomize=True, max_examples=100, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_an_exported_trace_runs_to_the_same_actions_and_trees(data):
    session = fake_session()
    session.begin()
    while len(session.steps) < 15 and not session.current.failures:
        bound = draw_action(data.draw, session.current.tree)
        forms = [fidelity for fidelity in Fidelity if (bound.action.kind, fidelity) in SUPPORTED]
        session.perform(bound, data.draw(st.sampled_from(forms)))
    trace = session.end(EndReason.DONE)
    result = replay(export_flow(trace, APP, data.draw(TEXTS)))
    assert facts(result.trace) == facts(trace)
    assert result.repairs == ()


@pytest.mark.parametrize("text", AWKWARD, ids=range(len(AWKWARD)))
def test_app_text_stays_text_when_typed_and_when_it_names_a_row(text):
    title = text or "x"
    trace = record("Add", (a.SetText, "title", text), (a.SetText, "title", title), "Save", (a.LongTap, title))
    flow = export_flow(trace, APP)
    assert len(list(yaml.safe_load_all(flow))) == 2
    assert [step.after for step in replay(flow).trace.steps] == [step.after for step in trace.steps]
    # With the comments gone, as Maestro sees it, the selectors alone lead to the same screen.
    bare = replay(yaml.safe_dump_all(yaml.safe_load_all(flow), sort_keys=False))
    assert bare.trace.steps[-1].after == trace.steps[-1].after


def test_a_reproducer_is_short_and_plain():
    flow = export_flow(record("Add", (a.SetText, "title", "A" * 50_000), "Save", "More options"), APP, "Two\nlines")
    assert flow.startswith("# Two\n# lines\n")
    assert list(yaml.safe_load_all(flow))[1] == [
        {"launchApp": {"clearState": True}},
        {"tapOn": "Add"},
        {"tapOn": "Title"},
        {"inputText": '${"A".repeat(50000)}'},
        "hideKeyboard",
        {"tapOn": "Save"},
        {"tapOn": "More options"},
    ]


class Lookalikes(ScriptedApp):
    def render(self):
        return column(button("Go"), button("GO"), button(""), node("SeekBar"), node("NumberPicker"))


def test_widgets_with_no_name_of_their_own():
    session = fake_session(Lookalikes)
    tree = session.begin().after.tree
    for position, kind, *values in [(2, a.Tap), (3, a.Tap), (4, a.MoveSeekBar, 30), (5, a.SetNumber, -2)]:
        session.perform(BoundAction(kind(Target.of(tree, position), *values), position))
    trace = session.end(EndReason.DONE)
    flow = export_flow(trace, APP)
    assert "index: 1" in flow and 'point: "50%,50%"' in flow
    assert facts(replay(flow, fake_session(Lookalikes)).trace) == facts(trace)


def test_process_death_is_written_in_maestros_words():
    session = fake_session()
    session.begin()
    session.perform(BoundAction(a.ProcessDeath()))
    flow = export_flow(session.end(EndReason.DONE), APP)
    assert "droidsweep" not in flow
    assert [step.action for step in replay(flow).trace.steps[1:]] == [a.Kill(), a.Launch()]


def test_on_another_build_a_step_is_repaired_and_reported():
    flow = export_flow(record("More options", "Preferences", "Sync", "Export", settings_label="Preferences"), APP)
    result = replay(flow)
    assert result.outcome == "crashed"
    assert result.repairs == ("line 6: TextView #title 'Preferences' is now TextView #title 'Settings', found by id",)
    assert replay(flow, fake_session(fixed=True)).outcome == "passed"


def test_a_saved_repair_changes_only_its_command():
    trace = record("More options", "Preferences", "Sync", "Export", settings_label="Preferences")
    flow = (
        export_flow(trace, APP, "Title").replace("- tapOn: Sync", "\n# why\n- tapOn: Sync") + "- assertVisible: Done\n"
    )
    assert saved(flow, fake_session) == flow.replace("Preferences", "Settings")
    assert repaired_text(flow, parse_flow(flow), replay(flow, fake_session(settings_label="Preferences"))) == flow


@pytest.mark.parametrize("typed", ["hunter2", "two\nlines hunter2"])
def test_a_saved_repair_keeps_what_a_field_is_given(typed):
    secrets = {"PIN": "hunter2"}
    flow = export_flow(record("Add", (a.SetText, "title", typed)), APP, secrets=secrets)
    old = flow.replace("Title", "Heading")
    parsed = parse_flow(old, secrets)
    assert old != flow and repaired_text(old, parsed, run_flow(fake_session(), parsed)) == flow


class MenuApp(ScriptedApp):
    """Shows one menu after another."""

    def __init__(self, data, *, menus, row=label):
        super().__init__(data)
        self.menus, self.row = iter(menus), row
        self.advance()

    def advance(self):
        self.items = next(self.menus, ["Done"])

    def render(self):
        return dialog(listing(*(self.row(text, on_tap=self.advance) for text in self.items)))


def test_a_step_that_opened_a_submenu_is_left_out_once_the_menu_is_flat():
    session = fake_session(MenuApp, menus=[["Add", "More"], ["Backup"]])
    session.begin()
    for words in "More", "Backup":
        act(session, a.Tap, words)
    flow = export_flow(session.end(EndReason.DONE), APP)
    flat = replay(flow, fake_session(MenuApp, menus=[["Add", "Help", "Backup"]]))
    assert flat.outcome == "passed" and "left out" in flat.repairs[0]
    assert [step.action.target.label for step in flat.trace.steps if isinstance(step.action, a.Tap)] == ["Backup"]
    assert "More" not in saved(flow, lambda: fake_session(MenuApp, menus=[["Add", "Help", "Backup"]]))
    # In a list of choices every tap counts.
    choices = fake_session(MenuApp, menus=[["Add", "Backup"]], row=partial(label, flags=Flag.CHECKABLE))
    assert not any("left out" in repair for repair in replay(flow, choices).repairs)


class Form(ScriptedApp):
    def __init__(self, data, *, strict):
        super().__init__(data)
        self.strict, self.name, self.saved = strict, "", False

    def save(self):
        self.saved = bool(self.name) or not self.strict

    def render(self):
        if self.saved:
            return node("FrameLayout", listing(label("Open", on_tap=lambda: None)))
        name = field(self.name, id="name", on_text=partial(setattr, self, "name"))
        return node("FrameLayout", name, button("Save", on_tap=self.save))


def test_a_form_that_has_become_strict_is_filled_in():
    session = fake_session(Form, strict=False)
    session.begin()
    for words in "Save", "Open":
        act(session, a.Tap, words)
    flow = export_flow(session.end(EndReason.DONE), APP)
    assert replay(flow, fake_session(Form, strict=False)).repairs == ()
    strict = replay(flow, fake_session(Form, strict=True))
    assert strict.outcome == "passed" and "filled in" in strict.repairs[0]
    assert "inputText" in saved(flow, lambda: fake_session(Form, strict=True))


class LongList(ScriptedApp):
    def __init__(self, data, *, rows):
        super().__init__(data)
        self.rows, self.first = rows, 0

    def scroll(self, _):
        self.first = min(self.first + 2, len(self.rows) - 2)

    def render(self):
        shown = [button(text, id=text) for text in self.rows[self.first : self.first + 2]]
        return column(listing(*shown, on_scroll=self.scroll))


def test_a_widget_that_moved_out_of_sight_is_scrolled_to():
    session = fake_session(LongList, rows=["Sound", "Sync"])
    session.begin()
    act(session, a.Tap, "Sync")
    flow = export_flow(session.end(EndReason.DONE), APP)
    moved = replay(flow, fake_session(LongList, rows=["Sound", "Theme", "Font", "Units", "Sync"]))
    assert moved.trace.steps[-1].action.target.label == "Sync" and "by scrolling" in moved.repairs[0]
    assert "do: scroll" in saved(flow, lambda: fake_session(LongList, rows=["Sound", "Theme", "Font", "Units", "Sync"]))
    assert replay(flow, fake_session(LongList, rows=["Sound", "Theme", "Font"])).outcome == "diverged"


def test_a_step_whose_widget_is_gone_or_disabled_diverges():
    assert replay(export_flow(record("Note 1"), APP), fake_session(notes=0)).outcome == "diverged"
    flow = export_flow(record("Add", (a.SetText, "title", "Milk"), "Save"), APP)
    assert replay(flow.replace("inputText: Milk", 'inputText: ""')).outcome == "diverged"


def test_an_edited_selector_beats_its_comment():
    flow = export_flow(record("Add"), APP).replace("tapOn: Add", "tapOn: More options")
    assert replay(flow).trace.steps[-1].after.tree.floating


def test_secrets_are_written_as_variables():
    secrets = {"PIN": "hunter(2)"}
    trace = record("Add", (a.SetText, "title", "my hunter(2)"), "Save", "my hunter(2)")
    flow = export_flow(trace, APP, "typed HUNTER(2)", secrets=secrets)
    assert "hunter" not in flow.lower()
    assert facts(replay(flow, variables=secrets).trace) == facts(trace)


def test_the_environment_travels_with_the_flow():
    env, session, seen = Environment("ask", seed=2**40), fake_session(), []
    reset = session.device.reset
    session.device.reset = lambda app, env: seen.append(env) or reset(app, env)
    replay(export_flow(record("Add"), APP, env=env), session)
    assert seen == [env]
