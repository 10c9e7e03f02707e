from droidsweep.diagnose.minimise import minimise
from droidsweep.execute.play import play
from droidsweep.gui.actions import Tap
from droidsweep.gui.trace import EndReason
from tests.support.fake_device import act, fake_session


def recorded(*taps):
    session = fake_session()
    session.begin()
    for words in taps:
        act(session, Tap, words)
    return [(step.action, step.fidelity) for step in session.steps]


CRASH = recorded("Note 2", "Save", "More options", "Settings", "Export", "Sync", "Export")


def test_it_stops_at_the_failure():
    trace = play(fake_session(), CRASH + CRASH)
    assert (trace.end_reason, len(trace.steps), len(trace.failures)) == (EndReason.FAILURE, len(CRASH), 1)
    assert play(fake_session(fixed=True), CRASH).end_reason == EndReason.DONE


def test_a_step_with_no_widget_diverges_or_is_skipped():
    steps = CRASH[2:]
    assert play(fake_session(), steps).end_reason == EndReason.DIVERGED
    trace = play(fake_session(), steps, skip_unbound=True)
    assert trace.failures and [step.action for step in trace.steps[1:]] == [action for action, _ in steps[1:]]


def test_shortening_by_replay():
    short = minimise(CRASH, lambda steps: bool(play(fake_session(), steps).failures))
    assert [action.target.label for action, _ in short] == ["More options", "Settings", "Sync", "Export"]
