"""Short ways from screen to screen, pieced together from steps that were really taken."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from droidsweep.gui import actions as a
from droidsweep.gui.graph import shortest_paths
from droidsweep.gui.trace import Step
from droidsweep.gui.tree import Flag
from droidsweep.screens.places import AWAY, Place

START = "start"  # before the app's first screen, which a reset leads to
_VALUES = (a.SetText, a.SetNumber, a.MoveSeekBar)


class Leg(NamedTuple):
    edits: tuple[Step, ...]  # what had been entered on the screen, which the step may need
    steps: tuple[Step, ...]  # one; none from `START`

    @property
    def length(self) -> int:
        return len(self.edits) + len(self.steps)


class Routes:
    def __init__(self, place: Place) -> None:
        self.here = START
        self._place = place
        self._legs: defaultdict[str, dict[str, Leg]] = defaultdict(dict)
        self._edits: dict[object, Step] = {}

    @property
    def edits(self) -> tuple[Step, ...]:
        """The last entry into each widget since this screen came up."""
        return tuple(self._edits.values())

    def observe(self, step: Step, *, usable: bool = True) -> None:
        """A step that is not `usable` moves `here`, but becomes part of no route."""
        there = self._place(step.after)
        if isinstance(step.action, a.Reset):
            self.here, self._edits, leg = START, {}, Leg((), ())
        else:
            leg = Leg(self.edits, (step,))
        known = self._legs[self.here].get(there)
        is_new = there != self.here and (known is None or leg.length < known.length)
        if is_new and usable and not step.after.failures and (there != AWAY or self.here != START):
            self._legs[self.here][there] = leg
        if there != self.here:
            self._edits = {}
        elif widget := _edited(step):
            self._edits.pop(widget, None)
            self._edits[widget] = step
        self.here = there

    def forget(self, source: str, target: str) -> None:
        self._legs[source].pop(target, None)

    def paths(self, start: str) -> dict[str, tuple[tuple[str, Leg], ...]]:
        """A shortest path to each place that can be reached: the legs, each with the place that it leads to."""

        def onward(place: str) -> Iterable[tuple[tuple[str, Leg], str]]:
            # Where a launch leads depends on where the app was left, so no route passes through there.
            legs = self._legs[place].items() if place != AWAY or place == start else ()
            return (((there, leg), there) for there, leg in legs)

        return dict(shortest_paths([start], onward, cost=lambda edge: edge[1].length))


def flattened(path: Iterable[tuple[str, Leg]], *, edits: bool = True) -> list[Step]:
    return [step for _, leg in path for step in ((*leg.edits, *leg.steps) if edits else leg.steps)]


def _edited(step: Step) -> object:
    """What the step entered something into, if it did."""
    action = step.action
    if isinstance(action, a.Hold | a.BreakRequest):
        return action
    if not isinstance(action, a.WidgetAction) or step.before is None or step.position is None:
        return None
    toggles = isinstance(action, a.Tap) and step.before[step.position].has(Flag.CHECKABLE)
    return (action.target.resource_id, action.target.path) if toggles or isinstance(action, _VALUES) else None
