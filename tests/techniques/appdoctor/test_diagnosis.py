from dataclasses import replace
from functools import partial
from random import Random

import pytest

from droidsweep.base.budget import Budget, Meter
from droidsweep.diagnose.cases import Candidate, diagnose
from droidsweep.execute import slicing
from droidsweep.execute.executor import Executor, play
from droidsweep.execute.explore import explore
from droidsweep.execute.scenario import Scenario, moves_of
from droidsweep.failures.signature import signature_of
from droidsweep.gui import actions as a
from droidsweep.gui.actions import BoundAction, Fidelity, Target
from droidsweep.gui.trace import EndReason
from droidsweep.techniques.ape.monkey import MonkeyPolicy
from droidsweep.techniques.crash import CrashOracle
from tests.support.fake_app import Crash, ScriptedApp
from tests.support.fake_device import FakeDevice, ListRecorder, act, fake_session
from tests.support.trees import PACKAGE, button, column, dialog, field, find, label, listing

pytestmark = pytest.mark.slow


def reports_of(traces):
    by_key = {}
    for trace in traces:
        for failure in trace.failures:
            by_key.setdefault(signature_of(failure, PACKAGE), []).append(trace)
    return [
        Candidate(signature.title, CrashOracle(signature.key, PACKAGE), sorted(found, key=lambda t: len(t.steps))[:5])
        for signature, found in sorted(by_key.items(), key=lambda item: item[0].exception)
    ]


def monkey_reports(seed, events=6000):
    recorder = ListRecorder()
    session = fake_session(recorder=recorder, meter=Meter(Budget(events, "ev")))
    explore(session, MonkeyPolicy(Random(seed), session.device.profile))
    return reports_of(recorder.traces)


@pytest.mark.parametrize("seed", range(4))
def test_long_random_traces_become_minimal_reproducers_for_few_events(seed):
    reports = monkey_reports(seed)
    session = fake_session()
    diagnoses = diagnose(session, reports)
    assert reports and session.meter.events <= 110 * len(reports)
    for report, diagnosis in zip(reports, diagnoses, strict=True):
        assert (diagnosis.verdict, diagnosis.hits, diagnosis.tries) == ("verified", 3, 3)
        assert diagnosis.steps <= 4
        assert all(step.screenshot for step in diagnosis.evidence.trace.steps if step.after.tree)
        moves = moves_of(diagnosis.evidence.trace)
        for index in range(len(moves)):
            without = play(session, Scenario(moves[:index] + moves[index + 1 :], "skip"))
            assert report.oracle.check(without) is None


def test_with_no_budget_left_every_report_is_still_confirmed():
    reports = monkey_reports(0)
    diagnoses = diagnose(fake_session(meter=Meter(Budget(0, "ev"))), reports)
    assert [(d.verdict, d.hits) for d in diagnoses] == [("verified", 3)] * len(reports)
    assert all(d.steps <= 12 and "The budget cut shortening off" in d.reason for d in diagnoses)


def wandering_export(session, *first):
    session.begin()
    for action in first:
        session.perform(BoundAction(action))
    act(session, a.Tap, "add")
    session.perform(BoundAction(a.PressKey("back")))
    act(session, a.Tap, "More options")
    act(session, a.Tap, "Settings")
    act(session, a.Tap, "sync")
    act(session, a.Tap, "export")
    return session.end(EndReason.FAILURE)


def labels(moves):
    return [move.action.target.label for move in moves]


def test_the_dependency_slice_keeps_only_what_brings_a_widget_up():
    trace = wandering_export(fake_session())
    assert labels(slicing.dependency_slice(trace)) == ["More options", "Settings", "Export"]


def test_cycle_removal_keeps_a_step_that_changes_the_state():
    trace = wandering_export(fake_session())
    assert labels(slicing.without_cycles(trace)) == ["More options", "Settings", "Sync", "Export"]


def test_every_guess_keeps_a_change_of_the_network_unless_some_trace_did_without():
    online = wandering_export(fake_session(), a.SetNetwork(True))
    assert {guess[0].action for guess in slicing.guesses([online])} == {a.SetNetwork(True)}
    shortest = slicing.guesses([online, wandering_export(fake_session())])[0]
    assert labels(shortest) == ["More options", "Settings", "Export"]


def test_a_sequence_that_is_known_costs_no_event():
    session = fake_session()
    moves = moves_of(wandering_export(fake_session()))
    executor = Executor(session)
    executor.run(Scenario(moves))
    spent = session.meter.events
    assert len(executor.run(Scenario([moves[0], moves[-1]], "skip")).steps) == 2  # the editor has no Export button
    assert executor.run(Scenario(moves)).failures
    assert executor.run(Scenario([moves[0], moves[-1], moves[1]])).end_reason is EndReason.DIVERGED
    assert session.meter.events == spent


class Form(ScriptedApp):
    """Two fields and a button, which crashes when `crashes(first, second)`."""

    def __init__(self, data, crashes):
        super().__init__(data)
        self.crashes, self.first, self.second = crashes, "", ""

    def render(self):
        fields = [field(getattr(self, n), id=n, on_text=partial(setattr, self, n)) for n in ("first", "second")]
        return column(*fields, button("Go", id="go", on_tap=self.go))

    def go(self):
        if self.crashes(self.first, self.second):
            raise Crash("java.lang.NumberFormatException", "MainActivity.go")


class DigitsOnly(FakeDevice):
    """Typing passes a filter, and a direct call does not."""

    def perform(self, action, fidelity, *, settle=True):
        if isinstance(action.action, a.SetText) and fidelity is Fidelity.FAITHFUL:
            action = replace(
                action, action=replace(action.action, text="".join(filter(str.isdigit, action.action.text)))
            )
        return super().perform(action, fidelity, settle=settle)


def diagnosed(crashes, texts, fidelity=Fidelity.FAITHFUL, device=FakeDevice, later=None):
    session = fake_session()
    session.guard.device = device(partial(Form, crashes=crashes))
    session.begin()
    for name, text in zip(("first", "second"), texts, strict=False):
        position = find(session.current.tree, name)
        session.perform(BoundAction(a.SetText(Target.of(session.current.tree, position), text), position), fidelity)
    act(session, a.Tap, "go")
    reports = reports_of([session.end(EndReason.FAILURE)])
    if later:
        session.guard.device = device(partial(Form, crashes=later))
    return diagnose(session, reports)[0]


def test_an_approximate_action_is_made_faithful_and_a_huge_text_plain():
    diagnosis = diagnosed(lambda first, _: bool(first), ["x" * 3000, "noise"], Fidelity.APPROXIMATE)
    assert (diagnosis.verdict, diagnosis.steps) == ("verified", 2)
    assert "inputText: Quokka" in diagnosis.flow and "approximate" not in diagnosis.flow


def test_a_text_that_must_be_huge_stays_so():
    diagnosis = diagnosed(lambda first, _: len(first) > 2000, ["x" * 3000])
    assert diagnosis.verdict == "verified" and "repeat(3000)" in diagnosis.flow


def test_the_one_action_that_a_user_cannot_do_is_named():
    diagnosis = diagnosed(lambda first, second: first and "x" in second, ["1", "2x"], Fidelity.APPROXIMATE, DigitsOnly)
    assert diagnosis.verdict == "pruned" and "step 2, set-text on EditText #second" in diagnosis.reason


def test_with_no_single_culprit_it_is_likely_false():
    def crashes(first, second):
        return first and second and "x" in first + second

    assert diagnosed(crashes, ["1x", "2x"], Fidelity.APPROXIMATE, DigitsOnly).verdict == "likely-false"


def test_what_never_shows_again_is_pruned_after_retries():
    diagnosis = diagnosed(lambda *_: True, ["1"], later=lambda *_: False)
    assert (diagnosis.verdict, diagnosis.hits, diagnosis.tries) == ("pruned", 0, 6)


def test_a_flaky_crash_is_retried_and_counted():
    calls = iter(range(1, 1000))
    diagnosis = diagnosed(lambda *_: True, [], later=lambda *_: next(calls) % 3 == 0)
    assert (diagnosis.verdict, diagnosis.hits, diagnosis.tries) == ("verified", 1, 3)


def test_a_crash_that_the_flow_does_not_show_is_a_likely_bug():
    calls = iter(range(1000))
    diagnosis = diagnosed(lambda *_: True, [], later=lambda *_: next(calls) == 0)
    assert (diagnosis.verdict, diagnosis.hits) == ("likely-bug", 0) and "ran to its end" in diagnosis.reason


def test_a_rotation_that_only_closes_a_dialog_becomes_back():
    class Greeting(Form):
        greets = True

        def render(self):
            return dialog(label("Welcome")) if self.greets else super().render()

        def back(self):
            self.greets = False

        recreate = back

    session = fake_session(Greeting, crashes=lambda *_: True)
    session.begin()
    session.perform(BoundAction(a.Rotate("landscape")))
    act(session, a.SetText, "first", "Tea")
    act(session, a.Tap, "go")
    reports = reports_of([session.end(EndReason.FAILURE)])
    (diagnosis,) = diagnose(fake_session(Greeting, crashes=lambda first, _: bool(first)), reports)
    assert diagnosis.steps == 3 and "- back" in diagnosis.flow and "setOrientation" not in diagnosis.flow


@pytest.mark.parametrize("grace", [0, 60, 120, 240])
def test_past_the_grace_one_crash_is_confirmed_and_the_others_are_still_listed(grace):
    reports = monkey_reports(0) * 8
    alone = fake_session(meter=Meter(Budget(0, "ev")))
    diagnose(alone, reports[:1], grace=0)
    session = fake_session(meter=Meter(Budget(0, "ev")))
    first, *others = diagnose(session, reports, grace=grace)
    assert first.verdict == "verified"
    assert {(d.verdict, d.hits) for d in others} <= {("verified", 3), ("likely-bug", 1)}
    single_runs = sum(d.steps + 1 for d in others if d.verdict == "likely-bug")
    assert session.meter.events - single_runs <= max(grace * 1.1, alone.meter.events)
    assert grace or {d.tries for d in others} == {1}


def test_retries_of_what_never_shows_do_not_starve_the_next_crash():
    (crash,) = reports_of([wandering_export(fake_session())])
    brief = replace(crash.traces[0], steps=crash.traces[0].steps[:2])
    phantom = replace(crash, oracle=CrashOracle("another", PACKAGE), traces=[brief])
    session = fake_session(meter=Meter(Budget(150, "ev")))
    diagnoses = diagnose(session, [crash, phantom, crash], retries=100, grace=0)
    assert [diagnosis.verdict for diagnosis in diagnoses] == ["verified", "likely-bug", "verified"]
    assert "the budget left no time" in diagnoses[1].reason


def test_past_the_grace_only_a_report_that_can_wait_is_left_out():
    class Other(CrashOracle):
        pass

    (crash,) = reports_of([wandering_export(fake_session())])
    other = replace(crash, oracle=Other(crash.oracle.key, PACKAGE))
    reports = [replace(other, can_wait=True), other, other, crash]
    diagnoses = diagnose(fake_session(meter=Meter(Budget(0, "ev"))), reports, grace=0)
    assert [d and d.verdict for d in diagnoses] == [None, "verified", "likely-bug", "verified"]


class LongMenu(ScriptedApp):
    """A real long press opens a menu that shows one item at a time. A direct call shows them all."""

    def __init__(self, data, items):
        super().__init__(data)
        self.items, self.first, self.is_direct = items, None, False

    def render(self):
        if self.first is None:
            return column(label("Task", on_long_tap=partial(setattr, self, "first", 0)))
        if self.is_direct:
            return dialog(label("Edit"), label("Delete", on_tap=self.delete))
        item = self.items[self.first]
        return dialog(listing(label(item, on_tap=self.delete if item == "Delete" else None), on_scroll=self.scroll))

    def scroll(self, direction):
        self.first = min(self.first + 1, len(self.items) - 1)

    def delete(self):
        raise Crash("java.lang.IllegalStateException", "MainActivity.delete")


class TellsTheApp(FakeDevice):
    def perform(self, action, fidelity, *, settle=True):
        self.task.is_direct |= fidelity is Fidelity.APPROXIMATE
        return super().perform(action, fidelity, settle=settle)


@pytest.mark.parametrize(
    ("items", "verdict", "steps"), [(["Edit", "Times", "Delete"], "verified", 4), (["Edit", "Times"], "likely-bug", 2)]
)
def test_real_input_scrolls_to_its_widget_and_proves_nothing_if_it_finds_none(items, verdict, steps):
    session = fake_session()
    session.guard.device = TellsTheApp(partial(LongMenu, items=items))
    session.begin()
    session.perform(BoundAction(a.LongTap(Target.of(session.current.tree, 1)), 1), Fidelity.APPROXIMATE)
    act(session, a.Tap, "Delete")
    (diagnosis,) = diagnose(session, reports_of([session.end(EndReason.FAILURE)]))
    assert (diagnosis.verdict, diagnosis.steps, diagnosis.hits > 0) == (verdict, steps, True)


def test_a_crash_is_not_pruned_by_replays_that_never_reach_its_last_step():
    reports = reports_of([wandering_export(fake_session())])
    (diagnosis,) = diagnose(fake_session(Form, crashes=lambda *_: False), reports)
    assert diagnosis.verdict == "likely-bug" and "none of 6 replays reached its last step" in diagnosis.reason
