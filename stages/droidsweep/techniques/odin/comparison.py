"""Shortens a deviant input, and sets it against a control run that behaves as usual.

The paper leaves that to a person. A rare outcome is mostly right: earlier steps were meant to bring it about. So it is
reported only if nothing on the screen before tells the two runs apart, or if the event goes to the wrong place.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from droidsweep.execute.oracle import SetAside
from droidsweep.screens.reader import Page
from droidsweep.techniques.contrast.claims import Claim, Contrast
from droidsweep.techniques.contrast.comparison import ContrastComparison, Identify
from droidsweep.techniques.contrast.identity import finding_id
from droidsweep.techniques.contrast.roles import Role
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.contrast.trials import Trials
from droidsweep.techniques.odin import controls
from droidsweep.techniques.odin.deviants import Mark
from droidsweep.techniques.odin.explanations import reason_to_set_aside

_OTHER_ITEMS = 3  # that must all behave as usual


class OdinComparison(ContrastComparison):
    def __init__(
        self,
        usual: Run,
        found: Run,
        mark: Mark,
        trials: Trials,
        identify: Identify = finding_id,
        *,
        is_wrong_place: bool,
    ) -> None:
        """`usual` ends in one of the usual behaviours, and `found` in the deviant one."""
        super().__init__(trials, identify)
        self._usual, self._found, self._mark, self._is_wrong_place = usual, found, mark, is_wrong_place
        self._loops = controls.detours(found)

    def start(self) -> list[range]:
        changing = [loop for loop in self._loops if not self._found.only_looks(loop)]
        run = self._run_with(changing)
        if run and self._mark.deviates(run):
            if self._is_wrong_place or any(self._by_history(run)):
                return changing
            raise SetAside("earlier changes explain it")
        if run is None and not self._is_wrong_place:
            raise SetAside("it cannot be set against a plainer input")
        if self.shows(self._loops):
            return self._loops
        raise SetAside("it did not happen again")

    def shows(self, kept: Sequence[range]) -> bool:
        return (run := self._run_with(kept)) is not None and self._mark.deviates(run)

    def contrast(self, kept: Sequence[range]) -> Contrast:
        if (deviant := self._run_with(kept)) is None:
            raise SetAside("it did not happen again")
        found = next(self._by_history(deviant), None) or self._by_item(deviant) or self._by_route(deviant)
        if found is None:
            raise SetAside("the screen before, or the way there, explains it")
        if reason := None if found.instead else reason_to_set_aside(found):
            raise SetAside(reason)
        return found

    def _by_history(self, deviant: Run) -> Iterator[Contrast]:
        """Without some detours. What a page opens with is explained by any that changes data, seen or not."""
        loops = controls.detours(deviant)
        tries = [([loop for loop in loops if deviant.only_looks(loop)], controls.starts_alike)]
        if self._is_wrong_place or self._mark.token[0] != "shows":
            tries.append((controls.traceless(deviant), controls.starts_alike))
        if self._is_wrong_place:
            outermost = [loop for loop in loops if not any(set(loop) < set(other) for other in loops)]
            tries += [([loop], controls.starts_alike_for_its_item) for loop in reversed(outermost[-3:])]
        for gone, is_fair in tries:
            indices = deviant.without(gone)
            usual = self._trials.run([deviant.moves[index] for index in indices]) if gone else None
            is_usual = usual and is_fair(usual, deviant) and _beneath(usual) == _beneath(deviant)
            if usual and is_usual and (claim := self._claim(usual, deviant)):
                yield Contrast(usual, deviant, tuple(sorted(set(range(len(deviant))) - set(indices))), claim)

    def _by_item(self, deviant: Run) -> Contrast | None:
        """The paper's figure 2: of items that look alike, one opens another kind of page."""
        others = list(islice(controls.on_other_items(deviant), _OTHER_ITEMS)) if self._opens_another(deviant) else []
        usual, last = None, (len(deviant) - 1,)
        for moves in others if len(others) == _OTHER_ITEMS else ():
            usual = self._trials.run(moves)
            if usual is None or not self._opens_as_usual(usual):
                return None
        return Contrast(usual, deviant, last, Claim(None), last) if usual else None

    def _by_route(self, deviant: Run) -> Contrast | None:
        """The same page, reached by another way, opens another kind of page.

        A dialog does what it was opened for, and Back goes the way that the run came.
        """
        if deviant.roles[-1] in (Role.LEAVE, Role.CANCEL):
            return None
        if not self._opens_another(deviant) or deviant.screens[-2].page.window or controls.detours(deviant):
            return None
        moves = [self._usual.moves[index] for index in self._usual.without(controls.detours(self._usual))]
        usual = self._trials.run(moves)
        if usual is None or not controls.starts_alike(usual, deviant) or not self._opens_as_usual(usual):
            return None
        pairs = zip(usual.moves[:-1], deviant.moves[:-1], strict=False)
        fork = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
        causes, instead = (tuple(range(fork, len(run) - 1)) for run in (deviant, usual))
        return Contrast(usual, deviant, causes, Claim(None), instead) if causes else None

    def _opens_as_usual(self, run: Run) -> bool:
        return run.came_from[-1] is None and run.last.page[:2] == self._usual.last.page[:2]

    def _opens_another(self, run: Run) -> bool:
        """Its last move and the usual one both open a page, but not of one kind."""
        is_opened = self._is_wrong_place and run.came_from[-1] is None and self._usual.came_from[-1] is None
        return is_opened and not self._opens_as_usual(run)

    def _claim(self, usual: Run, deviant: Run) -> Claim | None:
        return None if self._mark.deviates(usual) else self._mark.claim(usual, deviant)

    def _run_with(self, kept: Sequence[range]) -> Run | None:
        found = self._found
        indices = found.without(loop for loop in self._loops if loop not in kept)
        run = self._trials.run([found.moves[index] for index in indices])
        return run if run and run.screens[-2].is_comparable(found.screens[-2]) else None


def _beneath(run: Run) -> list[Page]:
    return [run.screens[index].page for index in run.below[-2]]
