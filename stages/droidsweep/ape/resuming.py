"""Takes a new trace back to where an earlier one left actions unvisited.

Departure: APE has only the model's paths. Those know neither the setting that enabled a row, nor the rows that have
scrolled out of their state's latest screen. So here the steps that really led there are taken again.
"""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import NamedTuple

from droidsweep.ape.openings import Openings
from droidsweep.ape.screen import Screen, Subject
from droidsweep.gui.actions import Action, BoundAction, Launch, PressKey, Reset, Rotate, Scroll, SetText, Stop
from droidsweep.gui.trace import Step
from droidsweep.gui.tree import Tree
from droidsweep.replay.bind import bind

MAX_PLACES = 200
MAX_WAY = 60
MAX_TAIL = 25  # the last steps within the place's activity, which are kept with their detours


class _Taken(NamedTuple):
    source: Screen
    action: Action


class Resuming:
    def __init__(self, has_unvisited: Callable[[Screen], bool], rng: Random) -> None:
        self._has_unvisited = has_unvisited
        self._rng = rng
        self._seen: set[Subject] = set()
        self._places: deque[tuple[Screen, tuple[_Taken, ...]]] = deque(maxlen=MAX_PLACES)
        self._taken: list[_Taken] = []
        self._way: list[Action] = []
        self._openings = Openings()

    def observe(self, step: Step, source: Screen | None, target: Screen | None) -> None:
        self._openings.observe(step, source, target)
        if isinstance(step.action, Reset):
            self._taken, self._way = [], []
        elif source and not isinstance(step.action, Launch | Rotate | Stop) and step.action != PressKey("home"):
            self._taken.append(_Taken(source, step.action))
        if target and not step.after.failures and not target.subjects <= self._seen:
            self._seen |= target.subjects
            self._places.append((target, tuple(self._taken)))

    def restart(self) -> None:
        shortest = self._openings.ways()
        self._way = self._way_to_latest_place(shortest) or self._way_to_any_page(shortest)

    def next(self, tree: Tree) -> BoundAction | None:
        """None once it is there. A step whose widget is missing is skipped."""
        while self._way:
            if binding := bind(self._way.pop(0), tree):
                return binding.bound
        return None

    def _way_to_any_page(self, shortest: Mapping[Screen, list[Action]]) -> list[Action]:
        """A walk from the very start might never get past an introduction."""
        nearest = {screen.page: way for screen, way in reversed(list(shortest.items()))}
        return self._rng.choice(list(nearest.values())) if nearest else []

    def _way_to_latest_place(self, shortest: Mapping[Screen, list[Action]]) -> list[Action]:
        """Each place has one turn."""
        while self._places:
            place, taken = self._places.pop()
            if self._has_unvisited(place) and 0 < len(way := _way(place, taken, shortest)) <= MAX_WAY:
                return way
        return []


def _way(place: Screen, taken: Sequence[_Taken], shortest: Mapping[Screen, list[Action]]) -> list[Action]:
    """A shortest way as far as one is known, then the steps without their detours, then the tail."""
    split = len(taken)
    while split > max(0, len(taken) - MAX_TAIL) and taken[split - 1].source.activity == place.activity:
        split -= 1
    screens = [*(step.source for step in taken), place]
    joint = next((index for index in range(split, 0, -1) if screens[index] in shortest), 0)
    rest = (*_without_detours(taken[joint:split], screens[split]), *taken[split:])
    return [*(shortest[screens[joint]] if joint else ()), *(step.action for step in rest)]


def _without_detours(taken: Sequence[_Taken], end: Screen) -> list[_Taken]:
    """Scrolling and typing stay, as the step that leaves their page may need them."""
    kept: list[_Taken] = []
    for step, after in zip(taken, [*(later.source for later in taken[1:]), end], strict=False):
        if after.page != step.source.page:
            kept.append(step)
            if earlier := [index for index, other in enumerate(kept) if other.source.page == after.page]:
                del kept[earlier[-1] :]
        elif isinstance(step.action, Scroll | SetText):
            kept.append(step)
    return kept
