from dataclasses import replace
from functools import partial
from random import Random

import pytest

from droidsweep.base.budget import Budget, Meter
from droidsweep.base.heuristics import HEURISTICS, WITHOUT
from droidsweep.execute.explore import explore
from droidsweep.gui.actions import DoubleTap, Fidelity, Launch, PressKey, Reset, Rotate, SetText, Stop, Tap, Target
from droidsweep.gui.trace import Failure, Observation, Step
from droidsweep.gui.tree import Flag
from droidsweep.screens.inputs import Style, style_of
from droidsweep.techniques.ape.forms import guess_submit
from droidsweep.techniques.ape.model import Model
from droidsweep.techniques.ape.monkey import MonkeyPolicy
from droidsweep.techniques.ape.navigator import MAX_TRIPS, Navigator
from droidsweep.techniques.ape.policy import TRACE_LENGTHS, ApePolicy
from droidsweep.techniques.ape.screen import screen_of
from droidsweep.techniques.ape.stats import LEAST_LATE_CRASHES
from tests.support.deep_app import DeepApp, crash
from tests.support.exploring import crash_sites, mine, run_ape, run_monkey
from tests.support.fake_app import NotesApp, ScriptedApp
from tests.support.fake_device import FakeDevice, ListRecorder, fake_session
from tests.support.trees import button, column, field, label, node, tree


@pytest.mark.parametrize("run", [run_ape, run_monkey])
def test_a_seed_fixes_the_walk(run):
    first, again, other = ([step.action for step in run(NotesApp, 200, seed).steps] for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("run", [run_ape, run_monkey])
def test_traces_are_bounded_and_hold_a_few_rotations_and_homes(run):
    recorder = run(NotesApp, 2000, fixed=True)
    assert all(TRACE_LENGTHS[0] <= len(trace.steps) <= TRACE_LENGTHS[1] + 15 for trace in recorder.traces[:-1])
    actions = [step.action for step in recorder.steps]
    assert 5 < actions.count(Rotate("landscape")) < 100
    assert 5 < actions.count(PressKey("home")) < 100


@pytest.mark.parametrize("policy", [lambda *rest: ApePolicy(Model(), *rest), MonkeyPolicy])
def test_only_what_the_device_supports_is_chosen(policy):
    recorder = ListRecorder()
    session = fake_session(DeepApp, recorder=recorder, meter=Meter(Budget(500, "ev")))
    supported = frozenset((kind, Fidelity.FAITHFUL) for kind in ("tap", "set-text", "launch"))
    session.device.profile = replace(session.device.profile, supported=supported)
    explore(session, policy(Random(0), session.device.profile))
    assert {step.action.kind for step in recorder.steps} <= {"tap", "set-text", "launch", "reset"}
    assert len(recorder.steps) >= 500


def test_each_field_is_tried_valid_empty_huge_and_malformed():
    typed = [step.action for step in run_ape(DeepApp, 600).steps if isinstance(step.action, SetText)]
    for hint in ("Name", "E-mail", "Website", "Age"):
        styles = {style_of(action.text) for action in typed if action.target.label == hint}
        assert styles >= {Style.VALID, Style.EMPTY, Style.HUGE, Style.MALFORMED}


def test_a_field_whose_text_is_always_replaced_is_not_probed_for_ever():
    form = Observation(tree(field("fixed", hint="Name"), button("Other", id="other")), "Main")
    policy = ApePolicy(Model(), Random(0), FakeDevice().profile)
    policy.observe(Step(Reset(), None, None, form))
    typed = 0
    for _ in range(90):
        bound = policy.choose(form)
        typed += isinstance(bound.action, SetText)
        action = replace(bound.action, text="fixed") if isinstance(bound.action, SetText) else bound.action
        policy.observe(Step(action, bound.position, form.tree, form))
    assert typed < 35, "probing and submitting in turn would make it 45"


def test_a_tap_on_a_widget_that_offers_none_is_taken_in():
    seen = Observation(tree(label("Plain"), button("Go", id="go")), "Main")
    policy = ApePolicy(Model(), Random(0), FakeDevice().profile)
    policy.observe(Step(Reset(), None, None, seen))
    policy.observe(Step(Tap(Target.of(seen.tree, 1)), 1, seen.tree, seen))
    assert policy.choose(seen).position != 1


def test_a_later_wave_knows_what_crashes():
    first = run_ape(DeepApp, 600)
    assert "Main.help" in crash_sites(first.steps)
    trees = {step.after.tree.digest: step.after.tree for step in first.steps if step.after.tree}
    snapshot = mine(first.steps).snapshot()

    def waves_that_meet_it(model):
        return sum("Main.help" in crash_sites(run_ape(DeepApp, 100, seed, model()).steps) for seed in range(1, 7))

    # A known crash gets a rare second chance.
    assert waves_that_meet_it(lambda: Model.restore(snapshot, trees.__getitem__)) <= 2 < 5 <= waves_that_meet_it(Model)


class Trap(ScriptedApp):
    """The only way out of its second screen crashes."""

    def render(self):
        if len(self.stack) == 1:
            return column(button("Enter", id="enter", on_tap=lambda: self.stack.append("Trap")))
        return column(button("Wait", id="wait"))

    def back(self):
        crash("Trap.back") if len(self.stack) > 1 else super().back()


def test_a_screen_whose_exit_crashes_is_left_by_stopping_the_app():
    steps = run_ape(Trap, 300).steps
    assert 1 <= len(crash_sites(steps)) <= 4
    assert sum(isinstance(step.action, Stop) for step in steps) > 10


class Prompted(ScriptedApp):
    def render(self):
        if self.data.get("allowed"):
            return column(button("Record", on_tap=lambda: crash("Main.record")))
        allow = button("Allow", id="allow", on_tap=lambda: self.data.update(allowed=True))
        return node("FrameLayout", label("Use the microphone?"), allow, flags=Flag.FOREIGN)


def test_a_system_prompt_is_a_screen_like_any_other():
    assert "Main.record" in crash_sites(run_ape(Prompted, 10).steps)


def test_a_state_is_detached_when_a_path_to_it_fails_and_attached_when_met_again():
    screens = {name: tree(button(name, id="go")) for name in "ABC"}
    model = mine([Step(Reset(), None, None, Observation(screens["A"], "A"))])

    def go(source, target):
        tap = Tap(Target.of(screens[source], 1))
        model.observe(Step(tap, 1, screens[source], Observation(screens[target], target)))
        return model.state_of(screen_of(target, screens[target]))

    b, a = go("A", "B"), go("B", "A")
    navigator = Navigator(model)
    assert navigator.plan_path(a, {b.id}, back=False)
    assert navigator.next(a.latest, a).option.position == 1
    navigator.arrive(go("A", "C"))
    navigator.restart()
    assert not navigator.plan_path(a, {b.id}, back=False)
    navigator.arrive(b)
    assert navigator.plan_path(a, {b.id}, back=False)


def two_screens():
    first, second = tree(button("On", id="on")), tree(button("Off", id="off"))
    on = Step(Tap(Target.of(first, 1)), 1, first, Observation(second, "B"))
    model = mine([Step(Reset(), None, None, Observation(first, "A")), on])
    return Navigator(model), model.state_of(screen_of("A", first)), model.state_of(screen_of("B", second))


def test_a_goal_is_given_up_after_trips_that_visit_nothing():
    navigator, a, b = two_screens()
    assert [navigator.plan_path(a, {b.id}, back=False) for _ in range(MAX_TRIPS + 1)] == [True] * MAX_TRIPS + [False]
    navigator.reset_trips(b)
    assert navigator.plan_path(a, {b.id}, back=False)


def test_a_path_whose_widget_is_missing_is_not_planned_again_in_that_trace():
    navigator, a, b = two_screens()
    assert navigator.plan_path(a, {b.id}, back=False)
    assert navigator.next(b.latest, a) is None
    assert not navigator.plan_path(a, {b.id}, back=False)
    navigator.restart()
    assert navigator.plan_path(a, {b.id}, back=False)


class LookAlikes(ScriptedApp):
    """Five look-alike buttons lead to one screen."""

    def render(self):
        if self.stack[-1] == "Detail":
            return column(label("Detail"))
        return column(*(button(name, id="row", on_tap=lambda: self.stack.append("Detail")) for name in "ABCDE"))


def test_taps_that_open_a_screen_are_doubled_once_for_all_their_look_alikes():
    doubles = [step for step in run_ape(LookAlikes, 200).steps if isinstance(step.action, DoubleTap)]
    assert [step.action.target.resource_id.rpartition("/")[2] for step in doubles] == ["row"]


class Once(ScriptedApp):
    """Its dialog can be opened only until another row is tapped."""

    def __init__(self, data):
        super().__init__(data)
        self.text, self.is_open = "5", False

    def render(self):
        if self.is_open:
            period = field(self.text, hint="Period", on_text=partial(setattr, self, "text"))
            return column(period, button("OK", id="ok", on_tap=partial(setattr, self, "is_open", False)))
        rows = [button(name, id=name, on_tap=lambda: self.data.update(off=True)) for name in "abcdef"]
        opener = button("Period", id="period", on_tap=partial(setattr, self, "is_open", True))
        return column(*([] if self.data.get("off") else [opener]), *(rows if self.text != "5" else []))


def test_a_form_that_closes_is_opened_again_until_it_has_had_every_probe():
    typed = [step.action.text for step in run_ape(Once, 30).steps if isinstance(step.action, SetText)]
    assert set(map(style_of, typed)) >= {Style.VALID, Style.EMPTY, Style.HUGE, Style.MALFORMED}


def test_a_link_that_shares_the_forms_prefix_is_seldom_taken_for_its_submit_button():
    links = [button("Forgot it?", id="login_forgot"), button("I need to log in", id="change_to_login")]
    screen = screen_of("Main", tree(field("Okapi", hint="Name"), button("Go on", id="login_button"), *links))
    guesses = [guess_submit(Model().stats, screen, lambda *_: True, Random(seed)) for seed in range(100)]
    assert sum(screen.subject(guess).member == "Go on" for guess in guesses) > 75


def test_a_tap_is_blamed_for_the_crashes_that_keep_following_it():
    main, model = Observation(tree(button("Light", id="light"), button("Other", id="other")), "Main"), Model()
    screen = screen_of("Main", main.tree)
    light, other = [option for option in screen.content.subjects if option.kind == Tap.kind]
    for turn in range(LEAST_LATE_CRASHES):
        assert not model.stats.is_known_to_crash(screen, light), turn
        model.observe(Step(Reset(), None, None, main))
        for option in (other, light):
            model.observe(Step(Tap(Target.of(main.tree, option.position)), option.position, main.tree, main))
        model.observe(Step(PressKey("home"), None, main.tree, Observation(None, None)))
        model.observe(Step(Launch(), None, None, Observation(None, None, failures=(Failure("crash", "Late"),))))
    assert model.stats.is_known_to_crash(screen, light) and not model.stats.is_known_to_crash(screen, other)


@pytest.mark.parametrize(
    ("name", "app", "kind"),
    [("ape.double-tap", LookAlikes, DoubleTap), ("ape.fuzz", NotesApp, Rotate), ("ape.stop-when-stuck", Trap, Stop)],
)
def test_a_heuristic_counts_its_uses_and_can_be_switched_off(monkeypatch, name, app, kind):
    def count():
        return sum(isinstance(step.action, kind) for step in run_ape(app, 200).steps)

    uses = HEURISTICS[name].uses
    assert count() > 0
    assert HEURISTICS[name].uses > uses
    monkeypatch.setenv(WITHOUT, name)
    assert count() == 0
