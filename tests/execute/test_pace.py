from dataclasses import replace
from random import Random

import pytest

from droidsweep.base.budget import Budget, Meter
from droidsweep.execute.explore import explore
from droidsweep.execute.pace import Pace
from droidsweep.gui.actions import Reset
from droidsweep.techniques.ape.monkey import MonkeyPolicy
from tests.support.fake_device import ListRecorder, fake_session


@pytest.mark.parametrize(
    ("durations", "is_slow"),
    [
        ([20] * 50 + [2000, 5, 2000, 5, 2000, 2000], True),
        ([20] * 50 + [30_000] * 3, False),  # a few heavy screens
        ([20] * 50 + [400] * 7, False),
        ([900] * 50 + [4000] * 7, False),  # a slow device
    ],
)
def test_a_trace_is_slow_when_most_steps_are_far_slower_than_usual(durations, is_slow):
    pace = Pace()
    for duration in durations:
        pace.observe(duration)
    assert pace.is_slow == is_slow
    pace.restart()
    assert not pace.is_slow


@pytest.mark.parametrize(("unit", "traces"), [("s", 2), ("ev", 1)])
def test_only_a_budget_in_time_gives_up_a_trace_that_is_slow(monkeypatch, unit, traces):
    monkeypatch.setattr(Meter, "spent", property(lambda meter: meter.events))
    session = fake_session(recorder=(recorder := ListRecorder()), meter=Meter(Budget(60, unit)), fixed=True)
    perform = session.perform

    def slow_from_step_40(*arguments):
        return replace(perform(*arguments), duration_ms=2000 if session.meter.events > 40 else 10)

    monkeypatch.setattr(session, "perform", slow_from_step_40)
    monkeypatch.setattr("droidsweep.execute.pace.RECENT_STEPS", 21)
    explore(session, MonkeyPolicy(Random(0), session.device.profile))
    assert sum(isinstance(step.action, Reset) for step in recorder.steps) == traces
