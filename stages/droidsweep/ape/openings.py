"""The shortest ways from a clean start to the screens near it, pieced together from all traces.

Departure: these join exact trees, not states. The pages of an introduction often are one state, so a path through the
model, or a trace without its detours, does not get past them.
"""

from itertools import takewhile

from droidsweep.ape.screen import Screen
from droidsweep.gui.actions import Action, PressKey, Reset, Scroll, SetText, Swipe, Tap
from droidsweep.gui.graph import Graph, Sample
from droidsweep.gui.trace import Step

MAX_LENGTH = 20
MAX_STEPS = 10_000  # that are taken in
_START = "start"  # whatever a clean start shows: a clock on it would make each a new screen


class Openings:
    def __init__(self) -> None:
        self._graph: Graph[tuple[Action, Screen]] = Graph(keep=1)
        self._start: Screen | None = None
        self._steps = 0

    def observe(self, step: Step, source: Screen | None, target: Screen | None) -> None:
        if isinstance(step.action, Reset):
            self._start = target
        elif source and target and self._steps < MAX_STEPS and _is_plain(step):
            self._steps += 1
            self._graph.add(self._node(source), "", self._node(target), Sample((step.action, target), self._steps))

    def ways(self) -> dict[Screen, list[Action]]:
        paths = (path for _, path in self._graph.paths(_START, lambda _: True))
        near = ([edge.samples[0].step for edge in path] for path in takewhile(lambda p: len(p) <= MAX_LENGTH, paths))
        return {steps[-1][1]: [action for action, _ in steps] for steps in near}

    def _node(self, screen: Screen) -> str:
        return _START if screen == self._start else f"{screen.activity} {screen.digest}"


def _is_plain(step: Step) -> bool:
    return isinstance(step.action, Tap | SetText | Scroll | Swipe | PressKey) and not step.after.failures
