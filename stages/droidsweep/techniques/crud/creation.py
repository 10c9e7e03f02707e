"""Learns how a form adds an item, where the list shows it, and the way back to the list after a restart."""

from dataclasses import replace

from droidsweep.gui import actions as a
from droidsweep.techniques.crud import paths
from droidsweep.techniques.crud.driver import WAIT, Driver
from droidsweep.techniques.crud.listing import slot_of, tally_in
from droidsweep.techniques.crud.operations import Gesture, Operation
from droidsweep.techniques.crud.paths import Path
from droidsweep.techniques.crud.trials import BOTH, ONE, TWO, Trial, Trials

_CREATE_TRIALS = 6
_STOP = (WAIT, *map(Gesture.of, (a.PressKey("home"), a.Stop(), a.Launch())))
_REBUILD = Operation("rebuild", (Gesture.of(a.Relaunch()),))


class Creation:
    def __init__(self, driver: Driver, trials: Trials) -> None:
        self._driver, self._trials = driver, trials
        self._session = driver.session

    def learn(self, filling: tuple[Gesture, ...]) -> bool:
        """Whether the form adds to a list that holds several items and outlasts a restart."""
        lost: list[Trial] = []
        kept: list[Trial] = []
        for trial in self._trials.run([Path(0, filling)], _CREATE_TRIALS, self._driver.begin, "", ONE):
            is_listed = bool(self._driver.survey([ONE]).counts[ONE])
            if is_listed and trial.path.cancels:
                self._trials.add("cancel", trial)
            elif is_listed or (trial.path.submits and self._restart() and self._driver.survey([ONE]).counts[ONE]):
                kept.append(trial)
            elif trial.path.submits:
                lost.append(trial)
            elif not trial.path.taps or trial.path.cancels:
                self._trials.add("cancel", trial)
            if kept and trial.path.cost >= paths.POSSIBLE:
                break
        for trial in sorted(kept, key=lambda trial: not trial.path.submits)[:2]:
            self._trials.add("create", trial)
        creates = self._driver.collection.all("create")
        for trial in lost:  # with Save it is lost, and by the same steps without Save it is kept
            if any(create.gestures == (*filling, *trial.gestures[len(trial.path.gestures) :]) for create in creates):
                self._trials.add("create", trial)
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
        if not (single := [slot for slot in slots if replace(listing, slot=slot).survey(looked).counts == BOTH]):
            return False
        listing = replace(listing, slot=single[0], tally=tally_in(seen[0].tree, seen[1].tree))
        operations = (*driver.collection.operations, Operation("restart", restart), _REBUILD)
        driver.collection = replace(driver.collection, listing=listing, operations=operations)
        self._trials.accept_controls(*seen, driver.seen)
        return True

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
