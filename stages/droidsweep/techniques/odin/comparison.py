"""Shortens a deviant input, and sets it against a control run that behaves as usual.

The paper leaves that to a person. A rare outcome is mostly right: earlier steps were meant to bring it about. So it is
reported only if nothing on the screen before tells the two runs apart, or if the event goes to the wrong place.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from droidsweep.base.heuristics import heuristic
from droidsweep.execute.oracle import SetAside
from droidsweep.gui.actions import LongTap, SetText
from droidsweep.screens.purpose import Purpose
from droidsweep.screens.reader import Page
from droidsweep.techniques.contrast.claims import Claim, Contrast
from droidsweep.techniques.contrast.comparison import ContrastComparison, Identify
from droidsweep.techniques.contrast.identity import finding_id
from droidsweep.techniques.contrast.roles import Role
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.contrast.trials import Trials
from droidsweep.techniques.odin import controls
from droidsweep.techniques.odin.deviants import Mark

_OTHER_ITEMS = 3  # that must all behave as usual

SETTING = heuristic("odin.setting", "A rare outcome after a change in the settings is no bug.")
LEAVING = heuristic("odin.leaving", "An app may ask for Back twice, or have more pages to go back through.")
REMEMBERED = heuristic("odin.remembered", "A page may remember what was chosen on it.")
UNSEEN = heuristic("odin.unseen", "Enter may type a line or move the focus, and a long press may select text.")
ADDED = heuristic("odin.added", "What earlier steps have added or moved may show later, or be asked about.")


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
        if reason := None if found.instead else _reason_to_set_aside(found):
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
        """The same page, reached by another way, opens another kind of page. A dialog does what it was opened for."""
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


def _reason_to_set_aside(found: Contrast) -> str | None:
    usual, deviant, causes, fact = found.usual, found.deviant, found.causes, found.claim.fact
    if deviant.sets_something(deviant.changes(causes)) and SETTING:
        return "a setting explains it"
    is_leaving = usual.roles[-1] in (Role.LEAVE, Role.CANCEL) and not (usual.last.is_own and deviant.last.is_own)
    if is_leaving and _was_done_with(deviant, causes):
        return None
    if is_leaving and LEAVING:
        return "when Back leaves the app depends on the steps before"
    if _is_remembered(deviant, causes) and REMEMBERED:
        return "the page remembers what was chosen on it"
    if _is_as_left(deviant, causes) and REMEMBERED:
        return "the event comes back to a screen as those steps left it"
    if _was_chosen(found) and REMEMBERED:
        return "it shows what those steps chose"
    if any(_acts_unseen(deviant, index) for index in causes) and UNSEEN:
        return "those steps have typed a line, moved the focus or selected text"
    is_new_row = fact in deviant.last.data and fact is not None and fact.row not in usual.last.rows
    if is_new_row and deviant.changes(causes) and ADDED:
        return "those steps have changed the items, and one more is in sight"
    if _knows_what_was_saved(found) and ADDED:
        return "the app shows what those steps saved, or asks about it"
    return None


def _was_done_with(run: Run, causes: Sequence[int]) -> bool:
    """The run ends on a page that the steps that cause it had left by Save or Delete."""
    closing = (index for index in causes if run.purposes[index] & (Purpose.SUBMIT | Purpose.DELETE))
    pages = {(run.screens[index].activity, run.screens[index + 1].activity) for index in closing}
    back_to, back_from = run.last.activity, run.screens[-2].activity
    return run.last.is_own and back_to != back_from and (back_to, back_from) in pages


def _knows_what_was_saved(found: Contrast) -> bool:
    """It offers a name that was saved, or asks before the same event saves again."""
    run = found.deviant
    changes = run.changes(found.causes)
    saves = [run.events[index] for index in changes if run.submits(index)]
    typed = [action.text for index in changes if isinstance(action := run.moves[index].action, SetText) and action.text]
    is_offered = any(fact.text in typed for fact in run.last.counts - found.usual.last.counts)
    is_asked = run.last.page.window == "popup" != found.usual.last.page.window and run.events[-1] in saves
    return bool(saves) and (is_offered or is_asked)


def _acts_unseen(run: Run, index: int) -> bool:
    is_idle = run.screens[index].counts == run.screens[index + 1].counts
    return run.events[index] == "press-key enter" or (is_idle and isinstance(run.moves[index].action, LongTap))


def _was_chosen(found: Contrast) -> bool:
    """In place of the usual value stands one that was picked, and not cancelled."""
    run, (right, wrong) = found.deviant, found.positions
    picked = {run.moves[index].label for index in run.changes(found.causes)} - {""}
    return right is not None and wrong is not None and run.last.label(wrong) in picked


def _is_as_left(run: Run, causes: Sequence[int]) -> bool:
    """A button among them changed what a page shows, as of another item, and the event shows just that again."""
    pressed = (index for index in causes if run.roles[index] is Role.COMMIT and not run.submits(index))
    ends = (run.screens[index + 1] for index in pressed if run.screens[index].is_comparable(run.last))
    return run.screens[-2].counts != run.last.counts and any(end.counts == run.last.counts for end in ends)


def _is_remembered(run: Run, causes: Sequence[int]) -> bool:
    """The event opens a page on which the steps that cause it chose something. To submit a form is no choice."""
    there = (index for index in causes if run.screens[index].activity == run.last.activity)
    changes = (index for index in there if run.roles[index] in (Role.ENTER, Role.COMMIT))
    return run.came_from[-1] is None and any(not run.submits(index) for index in changes)
