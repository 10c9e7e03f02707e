"""Learns operations by trying short paths, and seeing what each does to the list, at once and after a restart.

Departure: in PBFDroid people record them (section 3.4). The name of a button orders the trials. It decides what an
operation is meant to do only where the list, or what was stored, does not bear that out: that is then the bug.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from random import Random

from droidsweep.execute.session import Session
from droidsweep.gui import actions as a
from droidsweep.gui.trace import Observation, Trace
from droidsweep.gui.tree import Flag
from droidsweep.screens.inputs import Inputs, Style, content_of
from droidsweep.techniques.crud import names, paths
from droidsweep.techniques.crud.creation import Creation
from droidsweep.techniques.crud.driver import BACK, Driver
from droidsweep.techniques.crud.forms import free_fields
from droidsweep.techniques.crud.listing import Listing, Survey, fields_in, read, shows
from droidsweep.techniques.crud.operations import Collection, Gesture, Kind, Operation, Role
from droidsweep.techniques.crud.paths import Path
from droidsweep.techniques.crud.trials import BOTH, NEW, ONE, TWO, Trial, Trials
from droidsweep.techniques.crud.variants import with_variants

_FRACTION = "12.75"
_ITEM_TRIALS, _SEARCH_TRIALS = 28, 4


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
        trials = Trials(driver)
        if has_items := Creation(driver, trials).learn((*gestures[seq:], *filling)):
            _Learner(driver, trials).learn_the_rest()
            driver.collection = with_variants(driver.collection, restart_ends_search=_restart_ends_search(driver))
        driver.end()
        return driver.collection if has_items else None
    return None


def _restart_ends_search(driver: Driver) -> bool:
    """It tries that, since learning has ended on the results of its search."""
    if not driver.collection.all("search") or not driver.do(driver.collection.all("restart")[0].gestures):
        return False
    return driver.survey([ONE, TWO]).counts == BOTH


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
    """Learns what can be done with an item that is there."""

    def __init__(self, driver: Driver, trials: Trials) -> None:
        self._driver, self._trials = driver, trials
        self._session = driver.session
        self._idle: list[Trial] = []  # they changed nothing
        self._changes: list[Path] = []

    def learn_the_rest(self) -> None:
        driver = self._driver
        if not self._prepare() or not driver.seen.tree:
            return
        searches = list(paths.to_fields(driver.seen, driver.collection.all("create")[0]))
        driver.scroll(lambda: driver.collection.position_of(driver.seen.tree, ONE) is not None)
        if (item := driver.collection.position_of(driver.seen.tree, ONE)) is not None:
            for trial in self._trials.run(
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
            if trial.path.visits_editor or any(map(trial.path.gives_up, self._changes)):
                self._trials.add("cancel", trial)
        for opening in searches[:_SEARCH_TRIALS]:
            if not self._session.meter.exhausted and self._prepare() and self._learn_to_search(opening):
                break

    def _prepare(self) -> bool:
        """A list with two new items. It is made again only after a trial that may have changed it."""
        driver, create = self._driver, self._driver.collection.all("create")[0]
        if self._trials.start is None:
            if not (driver.begin() and all(driver.do(create.gestures, name=word) for word in (ONE, TWO))):
                return False
            self._trials.start = driver.survey([ONE, TWO])
        return self._trials.start.counts == BOTH

    def _classify(self, trial: Trial) -> None:
        driver, path, start = self._driver, trial.path, self._trials.start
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
                self._trials.start = None
            else:
                self._idle.append(replace(trial, gestures=gestures))
            return
        self._trials.start = None
        if shown == "delete":
            self._trials.accept_controls(driver.seen)
        if shown in ("edit", "delete") and path.cancels:
            self._trials.add("cancel", trial)
        elif shown == "tick":
            self._learn_to_tick(trial, start)
        elif shown and driver.do(driver.collection.all("restart")[0].gestures) and driver.is_on_list:
            stored = _effect(start, driver.survey([ONE, TWO]))
            kind = stored if stored == shown != "cancel" else meant if {shown, stored} <= {meant, "cancel"} else None
            if kind == "edit" and stored == "cancel" and self._has_kept_it_unlisted(path):
                return
            if kind and (kind == "edit") == path.has_typed:
                self._trials.add(kind, trial)
                self._changes.append(path)
            if kind == "delete" and listing.tally and driver.seen.tree:
                counted = listing.tally.read(driver.seen.tree)
                if not counted or counted[1] != listing.tally.base + 1:  # it counts what was ever added
                    driver.collection = replace(
                        driver.collection, listing=replace(driver.collection.listing, tally=None)
                    )

    def _has_kept_it_unlisted(self, path: Path) -> bool:
        """The editor opens with the new text. So the list shows another field, such as a title that was made of it."""
        opening = list(takewhile(lambda gesture: gesture.role != "name", path.gestures))
        return self._driver.do(opening, ONE) and shows(self._driver.seen.tree, NEW)

    def _learn_to_tick(self, trial: Trial, start: Survey) -> None:
        """Ticks that only select rows do not last, and those of a choice of one exclude each other."""
        driver, flipped = self._driver, {word: not tick for word, tick in start.ticks.items()}
        if driver.collection.all("tick") or not driver.do(trial.gestures, TWO):
            return
        if driver.do(driver.collection.all("restart")[0].gestures) and driver.survey([ONE, TWO]).ticks == flipped:
            self._trials.add("tick", trial)
            self._trials.accept_controls(driver.seen)

    def _learn_to_blank(self) -> None:
        """An app that refuses an empty name has one more way to change nothing."""
        for path in [path for path in self._changes if path.has_typed and path.submits][:1]:
            blank = Path(0, tuple(replace(each, role="") if each.role == "name" else each for each in path.gestures))
            for trial in self._trials.run([blank], 1, self._prepare, ONE, ""):
                if self._driver.survey([ONE, TWO]).counts == BOTH:
                    self._trials.add("cancel", trial)
            self._trials.start = None

    def _learn_to_search(self, opening: Sequence[Gesture]) -> bool:
        driver, start, self._trials.start = self._driver, self._trials.start, None
        before = driver.seen.tree
        if not driver.do(opening) or not (tree := driver.seen.tree) or tree.foreign:
            return False
        if not (fields := fields_in(tree)) or (opening and len(fields) == len(fields_in(before))):
            if driver.go_back() is not None and driver.seen.tree == before:
                self._trials.start = start
            return False
        field = next((at for at in fields if tree[at].has(Flag.FOCUSED)), fields[0])
        gestures = [*opening]
        for gesture in paths.typing(tree, field), paths.ENTER:
            gestures.append(gesture)
            if not driver.do([gesture], name=names.query(ONE)):
                break
            if shows(driver.seen.tree, ONE) and not shows(driver.seen.tree, TWO):
                self._trials.keep(Operation("search", tuple(gestures)))
                return True
        return False


def _effect(start: Survey, listed: Survey) -> Kind | None:
    """The kind of operation on the first item that has this effect."""
    if listed.counts == start.counts:
        changed = {word for word, tick in start.ticks.items() if listed.ticks.get(word, tick) != tick}
        return "cancel" if not changed else "tick" if changed == {ONE} else None
    if not listed.is_whole:
        return None
    return "delete" if listed.counts == {TWO: 1} else "edit" if listed.counts == {TWO: 1, NEW: 1} else None
