from droidsweep.diagnose.minimise import minimise
from droidsweep.execute.executor import play
from droidsweep.execute.scenario import Scenario, moves_of
from droidsweep.gui.actions import Tap
from droidsweep.gui.trace import EndReason
from tests.support.fake_device import act, fake_session


def recorded(*taps):
    session = fake_session()
    session.begin()
    for words in taps:
        act(session, Tap, words)
    return moves_of(session.end(EndReason.DONE))


CRASH = recorded("Note 2", "Save", "More options", "Settings", "Export", "Sync", "Export")


def test_it_stops_at_the_failure():
    trace = play(fake_session(), Scenario(CRASH + CRASH))
    assert (trace.end_reason, len(trace.steps), len(trace.failures)) == (EndReason.FAILURE, len(CRASH) + 1, 1)
    assert play(fake_session(fixed=True), Scenario(CRASH)).end_reason == EndReason.DONE


def test_a_step_with_no_widget_diverges_or_is_skipped():
    steps = CRASH[1:]
    assert play(fake_session(), Scenario(steps)).end_reason == EndReason.DIVERGED
    trace = play(fake_session(), Scenario(steps, "skip"))
    assert trace.failures and [step.action for step in trace.steps[1:]] == [move.action for move in steps[1:]]


def test_shortening_by_replay():
    short = minimise(CRASH, lambda steps: bool(play(fake_session(), Scenario(steps)).failures))
    assert [move.action.target.label for move in short] == ["More options", "Settings", "Sync", "Export"]
