"""Short ways of plain input from a fresh start to steps that stored traces took."""

from collections.abc import Callable, Sequence

from droidsweep.execute.executor import Executor
from droidsweep.execute.scenario import Move, Scenario
from droidsweep.gui import actions as a
from droidsweep.gui.trace import Step, Trace
from droidsweep.screens import places
from droidsweep.screens.routes import START, Routes, flattened

Way = Sequence[Sequence[str]]  # the kind and the JSON of each action, as a task can hold them

_MOST_WAYS, _LONGEST_WAY = 3, 25
_INPUT = (a.Tap, a.LongTap, a.SetText, a.Scroll, a.SelectItem, a.Swipe, a.PressKey)


class Ways:
    def __init__(self, traces: Sequence[Trace]) -> None:
        routes = Routes(places.screen)
        for trace in traces:
            for step in trace.steps:
                routes.observe(step, usable=isinstance(step.action, a.Reset) or is_plain(step))
        self._paths = routes.paths(START)

    def to(self, sightings: Sequence[tuple[Trace, int]]) -> list[Way]:
        """Ways that end with one of these steps, the likeliest first.

        Those pieced together from all traces are short, but may lack data that they need. So the last is a real one.
        """
        pieced: list[list[Step]] = []
        for trace, seq in sightings:
            if (path := self._paths.get(places.screen(trace.steps[seq - 1].after)) if seq else ()) is not None:
                last = [*_entries_before(trace, seq), trace.steps[seq]]
                pieced += [flattened(path, edits=False) + last, flattened(path) + last]
        trace, seq = min(sightings, key=lambda sighting: sighting[1])
        short = list(dict.fromkeys(map(_way, sorted(pieced, key=len))))[: _MOST_WAYS - 1]
        return [way for way in dict.fromkeys([*short, _way(trace.steps[: seq + 1])]) if len(way) <= _LONGEST_WAY]


def is_plain(step: Step) -> bool:
    """It is no rotation, change of settings, hurried tap or the like."""
    return isinstance(step.action, _INPUT) and not (isinstance(step.action, a.Tap) and step.action.hasty)


def _entries_before(trace: Trace, seq: int) -> Sequence[Step]:
    """What was typed into the form that this step submits."""
    first = seq
    while trace.steps[seq].kept_input and isinstance(trace.steps[first - 1].action, a.SetText):
        first -= 1
    return trace.steps[first:seq]


def _way(steps: Sequence[Step]) -> tuple[tuple[str, str], ...]:
    return tuple((step.action.kind, a.to_json(step.action)) for step in steps if is_plain(step))


def follow(executor: Executor, ways: Sequence[Way], has_arrived: Callable[[Trace], bool]) -> Trace | None:
    """The run of the first way that gets there."""
    for way in ways:
        if executor.session.meter.exhausted:
            break
        run = executor.run(Scenario([Move(a.from_json(*action)) for action in way]))
        if not run.failures and len(run.steps) == len(way) + 1 and has_arrived(run):
            return run
    return None
