from random import Random

from droidsweep.base.budget import Budget, Meter
from droidsweep.gui.actions import Tap
from droidsweep.screens.reader import Reader
from droidsweep.techniques.contrast.survey import survey
from droidsweep.techniques.contrast.walker import Walker
from droidsweep.techniques.odin.extension import Extender
from droidsweep.techniques.odin.model import word_of
from tests.support.shelf_app import run_of, shelf


def extended(monkeypatch, steps, *, is_calibrated):
    """What the first walk taps, when only the event of the last step lacks a history."""
    monkeypatch.setattr("droidsweep.techniques.odin.extension._WANDERS", 0)
    session, tapped = shelf(), []
    run = run_of(session, *steps)
    perform = session.perform
    monkeypatch.setattr(
        session, "perform", lambda bound, *more: (tapped.append(bound.action), perform(bound, *more))[1]
    )
    session.meter = Meter(Budget(len(steps) + 3, "ev"))
    inputs = [word_of(run.until(len(run) - 1))] * is_calibrated
    pair = run.screens[-2].place, run.events[-1]
    Extender(Walker(session, survey([run]), Reader(), Random(0)), [pair], inputs, 1, 1).run()
    return [action.target.label for action in tapped if isinstance(action, Tap)]


def test_a_walk_begins_with_a_calibrated_input(monkeypatch):
    steps = ["Add", "Cancel", "Settings", "Plain list"]
    assert extended(monkeypatch, steps, is_calibrated=False)[:2] == ["Settings", "Plain list"]
    assert extended(monkeypatch, steps, is_calibrated=True)[:4] == steps


def test_every_row_gets_the_event(monkeypatch):
    assert sorted(extended(monkeypatch, ["Beans"], is_calibrated=False)) == ["Apples", "Beans", "Cocoa"]
