"""Learns operations by trying short paths, and seeing what each does to the list, at once and after a restart.

Departure: in PBFDroid people record them (section 3.4). The name of a button orders the trials. It decides what an
operation is meant to do only where the list, or what was stored, does not bear that out: that is then the bug.
"""

import heapq
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from random import Random

from droidsweep.execute.session import Session
from droidsweep.gui import actions as a
from droidsweep.gui.trace import Observation, Trace
from droidsweep.gui.tree import Flag
from droidsweep.screens.inputs import Inputs, Style, content_of
from droidsweep.techniques.crud import names, paths
from droidsweep.techniques.crud.driver import BACK, WAIT, Driver
from droidsweep.techniques.crud.forms import free_fields
from droidsweep.techniques.crud.listing import Listing, Survey, controls_of, fields_in, read, shows, slot_of, tally_in
from droidsweep.techniques.crud.operations import Collection, Gesture, Kind, Operation, Role
from droidsweep.techniques.crud.paths import Path

ONE, TWO, NEW = names.WORDS[:3]

_FRACTION = "12.75"
_BOTH = {ONE: 1, TWO: 1}
_CREATE_TRIALS, _ITEM_TRIALS, _SEARCH_TRIALS = 6, 28, 4
_MOST_OF_A_KIND = {"cancel": 6, "create": 3, "edit": 2, "delete": 2}
_STOP = (WAIT, *map(Gesture.of, (a.PressKey("home"), a.Stop(), a.Launch())))
_REBUILD = Operation("rebuild", (Gesture.of(a.Relaunch()),))


@dataclass(frozen=True)
class _Trial:
    path: Path
    gestures: tuple[Gesture, ...]  # with the way back to the list
    toasts: int


def learn(session: Session, way: Trace, rng: Random, *, adds_in_place: bool) -> Collection | None:
    """`way` ends on a form. Its list is the screen before it or, if the form `adds_in_place`, its own."""
    gestures = [Gesture.of(step.action, step.before, step.position) for step in way.steps[1:]]
    form = way.steps[-1].after
    pages = [seq for seq, step in enumerate(way.steps) if not read(step.after).page.window]
    earlier = [seq for seq in pages if not Listing.of(way.steps[seq].after).is_shown(form)]
    if not (filling := _filling(session, form, rng)):
        return None
    for seq in pages[-1:] if adds_in_place or not earlier else earlier[-1:]:
        driver = Driver(session, Collection(Listing.of(way.steps[seq].after), tuple(gestures[:seq])))
        learner = _Learner(driver)
        if has_items := learner.learn_to_create((*gestures[seq:], *filling)):
            learner.learn_the_rest()
        driver.end()
        return driver.collection if has_items else None
    return None


def _filling(session: Session, form: Observation, rng: Random) -> list[Gesture]:
    """The first field for free text takes the name. The others are filled if they are empty."""
    tree, inputs = form.tree, Inputs(rng)
    assert tree is not None
    free = free_fields(tree)
    filling = []
    for position in fields_in(tree) if free else ():
        if position == free[0] or not tree[position].text:
            role: Role = "name" if position == free[0] else "detail" if position in free else ""
            valid = _FRACTION if content_of(tree, position) == "decimal" else inputs.text(tree, position, Style.VALID)
            typing = a.SetText(a.Target.of(tree, position), "" if role else valid)
            hinted = typing if role else session.hints.applied(a.BoundAction(typing, position), tree).action
            filling.append(Gesture.of(hinted, tree, position, role))
    return sorted(filling, key=lambda gesture: gesture.role != "name")


class _Learner:
    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._session = driver.session
        self._start: Survey | None = None  # of the list, while it is as every trial needs it
        self._idle: list[_Trial] = []  # they changed nothing
        self._changes: list[Path] = []

    def learn_to_create(self, filling: tuple[Gesture, ...]) -> bool:
        """Whether the form adds to a list that holds several items and outlasts a restart."""
        lost: list[_Trial] = []
        kept: list[_Trial] = []
        for trial in self._trials([Path(0, filling)], _CREATE_TRIALS, self._driver.begin, "", ONE):
            is_listed = bool(self._driver.survey([ONE]).counts[ONE])
            if is_listed and trial.path.cancels:
                self._add("cancel", trial)
            elif is_listed or (trial.path.submits and self._restart() and self._driver.survey([ONE]).counts[ONE]):
                kept.append(trial)
            elif trial.path.submits:
                lost.append(trial)
            elif not trial.path.taps or trial.path.cancels:
                self._add("cancel", trial)
            if kept and trial.path.cost >= paths.POSSIBLE:
                break
        for trial in sorted(kept, key=lambda trial: not trial.path.submits)[:2]:
            self._add("create", trial)
        creates = self._driver.collection.all("create")
        for trial in lost:  # with Save it is lost, and by the same steps without Save it is kept
            if any(create.gestures == (*filling, *trial.gestures[len(trial.path.gestures) :]) for create in creates):
                self._add("create", trial)
        return bool(creates) and self._learn_the_list(creates[0])

    def _learn_the_list(self, create: Operation) -> bool:
        driver, seen = self._driver, []
        if not driver.begin():
            return False
        for word in ONE, TWO:
            if not driver.do(create.gestures, name=word):
                return False
            driver.survey([word])
            seen.append(driver.seen)
        if not (restart := self._restart()):
            return False
        restarted = len(self._session.steps)
        driver.survey([ONE, TWO])
        listing = driver.collection.listing
        trees = [step.after.tree for step in self._session.steps[restarted:] if step.after.tree]
        assert seen[0].tree and seen[1].tree
        slots = (slot_of(tree, position) for tree in trees for position in listing.positions(tree, ONE))
        looked = self._session.steps[restarted:]
        if not (single := [slot for slot in slots if replace(listing, slot=slot).survey(looked).counts == _BOTH]):
            return False
        listing = replace(listing, slot=single[0], tally=tally_in(seen[0].tree, seen[1].tree))
        operations = (*driver.collection.operations, Operation("restart", restart), _REBUILD)
        driver.collection = replace(driver.collection, listing=listing, operations=operations)
        self._accept_controls(*seen, driver.seen)
        return True

    def _accept_controls(self, *screens: Observation) -> None:
        """Controls that come with items, or with what is done to them, and that are no mode."""
        collection = self._driver.collection
        later = tuple(sorted(set(collection.listing.later_controls).union(*map(controls_of, screens))))
        self._driver.collection = replace(collection, listing=replace(collection.listing, later_controls=later))

    def _restart(self) -> tuple[Gesture, ...] | None:
        """Stops the app and goes to the list again. A second start may show a tip, which a third does not."""
        taken: list[Gesture] = []
        for stop in _STOP, _STOP[-2:]:
            taken += stop
            if self._driver.do(stop) and self._find_the_list(taken):
                return tuple(taken)
        return None

    def _find_the_list(self, taken: list[Gesture]) -> bool:
        """It takes as little of the first way as it can, since that may have a greeting or make an item."""
        driver, ahead = self._driver, list(self._driver.collection.way)
        while not driver.is_on_list:
            possible = [index for index, gesture in enumerate(ahead) if gesture.bind(driver.seen.tree, None, "")]
            aimed = [index for index in possible if isinstance(ahead[index].action, a.WidgetAction)]
            if not possible or not driver.do([gesture := ahead[index := (aimed[-1:] or possible)[0]]]):
                return False
            taken.append(gesture)
            del ahead[: index + 1]
        return True

    def learn_the_rest(self) -> None:
        driver = self._driver
        if not self._prepare() or not driver.seen.tree:
            return
        searches = list(paths.to_fields(driver.seen, driver.collection.all("create")[0]))
        driver.scroll(lambda: driver.collection.position_of(driver.seen.tree, ONE) is not None)
        if (item := driver.collection.position_of(driver.seen.tree, ONE)) is not None:
            for trial in self._trials(
                list(paths.on_item(driver.seen.tree, item)), _ITEM_TRIALS, self._prepare, ONE, NEW
            ):
                self._classify(trial)
                if (
                    trial.path.cost >= paths.UNLIKELY
                    and driver.collection.all("edit")
                    and driver.collection.all("delete")
                ):
                    break
        self._learn_to_blank()
        for trial in self._idle:
            if trial.path.is_in_editor or any(map(trial.path.gives_up, self._changes)):
                self._add("cancel", trial)
        for opening in searches[:_SEARCH_TRIALS]:
            if not self._session.meter.exhausted and self._prepare() and self._learn_to_search(opening):
                break

    def _prepare(self) -> bool:
        """A list with two new items. It is made again only after a trial that may have changed it."""
        driver, create = self._driver, self._driver.collection.all("create")[0]
        if self._start is None:
            if not (driver.begin() and all(driver.do(create.gestures, name=word) for word in (ONE, TWO))):
                return False
            self._start = driver.survey([ONE, TWO])
        return self._start.counts == _BOTH

    def _trials(
        self, roots: list[Path], most: int, prepare: Callable[[], bool], item: str, name: str
    ) -> Iterator[_Trial]:
        """The likeliest path first. Each that can be left by Back is yielded, with the list on screen."""
        driver, order = self._driver, count()
        queue = sorted((path.cost, next(order), path) for path in roots)
        for _ in range(most):
            if not queue or self._session.meter.exhausted or not prepare():
                return
            path, start, self._start = heapq.heappop(queue)[2], self._start, None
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
                self._start = start
                yield _Trial(path, (*path.gestures, *back), toasts)

    def _learn_to_read(self, path: Path) -> None:
        """A screen that has the item's name in a field."""
        tree = self._driver.seen.tree
        if tree and any(names.holds(tree[position].text, ONE) for position in fields_in(tree)):
            details = tuple(number for number in range(10) if shows(tree, names.detail(ONE, number)))
            if not self._driver.collection.all("read"):
                self._keep(Operation("read", path.gestures, details=details))

    def _classify(self, trial: _Trial) -> None:
        driver, path, start = self._driver, trial.path, self._start
        assert start is not None
        listing = driver.collection.listing
        listed = listing.survey(self._session.steps[-1:])
        if listed.counts != start.counts:
            listed = driver.survey([ONE, TWO])
        shown = _effect(start, listed)
        meant: Kind | None = "delete" if path.deletes else "edit" if path.submits and not trial.toasts else None
        if shown == "cancel" and not meant:
            gestures = trial.gestures if listing.is_at_rest(driver.seen) else (*trial.gestures, BACK)
            if not (driver.do(gestures[len(trial.gestures) :]) and listing.is_at_rest(driver.seen)):
                self._start = None
            else:
                self._idle.append(replace(trial, gestures=gestures))
            return
        self._start = None
        if shown == "delete":
            self._accept_controls(driver.seen)
        if shown in ("edit", "delete") and path.cancels:
            self._add("cancel", trial)
        elif shown == "tick":
            self._learn_to_tick(trial, start)
        elif shown and driver.do(driver.collection.all("restart")[0].gestures) and driver.is_on_list:
            stored = _effect(start, driver.survey([ONE, TWO]))
            kind = stored if stored == shown != "cancel" else meant if {shown, stored} <= {meant, "cancel"} else None
            if kind and (kind == "edit") == path.has_typed:
                self._add(kind, trial)
                self._changes.append(path)
            if kind == "delete" and listing.tally and driver.seen.tree:
                counted = listing.tally.read(driver.seen.tree)
                if not counted or counted[1] != listing.tally.base + 1:  # it counts what was ever added
                    driver.collection = replace(
                        driver.collection, listing=replace(driver.collection.listing, tally=None)
                    )

    def _learn_to_tick(self, trial: _Trial, start: Survey) -> None:
        """Ticks that only select rows do not last, and those of a choice of one exclude each other."""
        driver, flipped = self._driver, {word: not tick for word, tick in start.ticks.items()}
        if driver.collection.all("tick") or not driver.do(trial.gestures, TWO):
            return
        if driver.do(driver.collection.all("restart")[0].gestures) and driver.survey([ONE, TWO]).ticks == flipped:
            self._add("tick", trial)
            self._accept_controls(driver.seen)

    def _learn_to_blank(self) -> None:
        """An app that refuses an empty name has one more way to change nothing."""
        for path in [path for path in self._changes if path.has_typed and path.submits][:1]:
            blank = Path(0, tuple(replace(each, role="") if each.role == "name" else each for each in path.gestures))
            for trial in self._trials([blank], 1, self._prepare, ONE, ""):
                if self._driver.survey([ONE, TWO]).counts == _BOTH:
                    self._add("cancel", trial)
            self._start = None

    def _learn_to_search(self, opening: Sequence[Gesture]) -> bool:
        driver, start, self._start = self._driver, self._start, None
        before = driver.seen.tree
        if not driver.do(opening) or not (tree := driver.seen.tree) or tree.foreign:
            return False
        if not (fields := fields_in(tree)) or (opening and len(fields) == len(fields_in(before))):
            if driver.go_back() is not None and driver.seen.tree == before:
                self._start = start
            return False
        field = next((at for at in fields if tree[at].has(Flag.FOCUSED)), fields[0])
        gestures = [*opening]
        for gesture in paths.typing(tree, field), paths.ENTER:
            gestures.append(gesture)
            if not driver.do([gesture], name=names.query(ONE)):
                break
            if shows(driver.seen.tree, ONE) and not shows(driver.seen.tree, TWO):
                self._keep(Operation("search", tuple(gestures)))
                return True
        return False

    def _add(self, kind: Kind, trial: _Trial) -> None:
        operation = Operation(kind, trial.gestures, trial.toasts)
        alike = [known for known in self._driver.collection.all(kind) if known.takes_item == operation.takes_item]
        if len(alike) < _MOST_OF_A_KIND.get(kind, 1):
            self._keep(operation)

    def _keep(self, operation: Operation) -> None:
        collection = self._driver.collection
        plainer = tuple(gesture for gesture in operation.gestures if gesture != paths.ENTER)  # it only began a line
        if all(
            known.gestures != operation.gestures and (known.kind, known.gestures) != (operation.kind, plainer)
            for known in collection.operations
        ):
            self._driver.collection = replace(collection, operations=(*collection.operations, operation))


def _effect(start: Survey, listed: Survey) -> Kind | None:
    """The kind of operation on the first item that has this effect."""
    if listed.counts == start.counts:
        changed = {word for word, tick in start.ticks.items() if listed.ticks.get(word, tick) != tick}
        return "cancel" if not changed else "tick" if changed == {ONE} else None
    if not listed.is_whole:
        return None
    return "delete" if listed.counts == {TWO: 1} else "edit" if listed.counts == {TWO: 1, NEW: 1} else None
