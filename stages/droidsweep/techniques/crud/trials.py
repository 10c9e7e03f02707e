"""Tries paths on a list, the likeliest first, and keeps the operations that they turn out to be."""

import heapq
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import count

from droidsweep.gui import actions as a
from droidsweep.gui.trace import Observation
from droidsweep.techniques.crud import names, paths
from droidsweep.techniques.crud.driver import Driver
from droidsweep.techniques.crud.listing import Survey, controls_of, fields_in, read, shows
from droidsweep.techniques.crud.operations import Gesture, Kind, Operation
from droidsweep.techniques.crud.paths import Path

ONE, TWO, NEW = names.WORDS[:3]
BOTH = {ONE: 1, TWO: 1}

_MOST_OF_A_KIND = {"cancel": 6, "create": 3, "edit": 2, "delete": 2}


@dataclass(frozen=True)
class Trial:
    path: Path
    gestures: tuple[Gesture, ...]  # with the way back to the list
    toasts: int


class Trials:
    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._session = driver.session
        self.start: Survey | None = None  # of the list, while it is as every trial needs it

    def run(self, roots: list[Path], most: int, prepare: Callable[[], bool], item: str, name: str) -> Iterator[Trial]:
        """The likeliest path first. Each that can be left by Back is yielded, with the list on screen."""
        driver, order = self._driver, count()
        queue = sorted((path.cost, next(order), path) for path in roots)
        for _ in range(most):
            if not queue or self._session.meter.exhausted or not prepare():
                return
            path, start, self.start = heapq.heappop(queue)[2], self.start, None
            first = len(self._session.steps)
            if not driver.do(path.gestures, item, name):
                continue
            steps = self._session.steps[first:]
            path = path.with_outcome(steps, driver.is_on_list)
            is_other_page = steps[-1].action.kind == a.Swipe.kind and not (
                driver.is_on_list or read(driver.seen).page.window
            )
            if is_other_page:
                continue
            if not driver.collection.listing.is_at_rest(driver.seen) or path.has_just_typed:
                for longer in paths.onward(path, steps, item):
                    heapq.heappush(queue, (longer.cost, next(order), longer))
            if item and not path.has_typed:
                self._learn_to_read(path)
            if (back := driver.go_back()) is not None:
                toasts = sum(len(step.after.toasts) for step in self._session.steps[first:])
                self.start = start
                yield Trial(path, (*path.gestures, *back), toasts)

    def _learn_to_read(self, path: Path) -> None:
        """A screen that has the item's name in a field."""
        tree = self._driver.seen.tree
        if tree and any(names.holds(tree[position].text, ONE) for position in fields_in(tree)):
            details = tuple(number for number in range(10) if shows(tree, names.detail(ONE, number)))
            if not self._driver.collection.all("read"):
                self.keep(Operation("read", path.gestures, details=details))

    def add(self, kind: Kind, trial: Trial) -> None:
        operation = Operation(kind, trial.gestures, trial.toasts)
        alike = [known for known in self._driver.collection.all(kind) if known.takes_item == operation.takes_item]
        if len(alike) < _MOST_OF_A_KIND.get(kind, 1):
            self.keep(operation)

    def keep(self, operation: Operation) -> None:
        collection = self._driver.collection
        plainer = tuple(gesture for gesture in operation.gestures if gesture != paths.ENTER)  # it only began a line
        if all(
            known.gestures != operation.gestures and (known.kind, known.gestures) != (operation.kind, plainer)
            for known in collection.operations
        ):
            self._driver.collection = replace(collection, operations=(*collection.operations, operation))

    def accept_controls(self, *screens: Observation) -> None:
        """Controls that come with items, or with what is done to them, and that are no mode."""
        collection = self._driver.collection
        later = tuple(sorted(set(collection.listing.later_controls).union(*map(controls_of, screens))))
        self._driver.collection = replace(collection, listing=replace(collection.listing, later_controls=later))
