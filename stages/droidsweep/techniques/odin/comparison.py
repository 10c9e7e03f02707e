"""Replays a deviant input with fewer loops, so that it can be shortened until the steps that cause it stand out.

The paper leaves that to a person. A rare outcome is mostly right: earlier steps were meant to bring it about. So it is
reported only if those steps did no more than look around, or if the event then goes to the wrong place.
"""

from collections.abc import Sequence

from droidsweep.base.heuristics import heuristic
from droidsweep.execute.oracle import SetAside
from droidsweep.techniques.contrast.claims import Claim, Contrast
from droidsweep.techniques.contrast.comparison import ContrastComparison, Identify
from droidsweep.techniques.contrast.identity import finding_id
from droidsweep.techniques.contrast.roles import Role
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.contrast.trials import Trials
from droidsweep.techniques.odin.deviants import Mark

SETTING = heuristic("odin.setting", "A rare outcome after a change in the settings is no bug.")
BACK_TWICE = heuristic("odin.back-twice", "An app may ask for Back twice before it closes.")
REMEMBERED = heuristic("odin.remembered", "A page may remember what was chosen on it.")
SHOWN_ONCE = heuristic("odin.shown-once", "A tip or a request for a permission is shown only once.")
KEY_SELECTS = heuristic("odin.key-selects", "Android shows a selection once a key was pressed.")


class OdinComparison(ContrastComparison):
    def __init__(
        self, found: Run, mark: Mark, trials: Trials, identify: Identify = finding_id, *, is_wrong_place: bool
    ) -> None:
        """`found` ends in the deviant behaviour."""
        super().__init__(trials, identify)
        self._found, self._mark, self._is_wrong_place = found, mark, is_wrong_place
        self._loops = [loop for loop in found.loops if loop.stop < len(found)]

    def start(self) -> list[range]:
        changing = [loop for loop in self._loops if not self._found.only_looks(loop)]
        if self.shows(changing):
            if self._is_wrong_place and changing:
                return changing
            raise SetAside("earlier changes, or the way there, explain it")
        if self._run_with(changing) is None and not self._is_wrong_place:
            raise SetAside("it cannot be set against a plainer input")
        if self.shows(self._loops):
            return self._loops
        raise SetAside("it did not happen again")

    def shows(self, kept: Sequence[range]) -> bool:
        return (run := self._run_with(kept)) is not None and self._mark.deviates(run)

    def contrast(self, kept: Sequence[range]) -> Contrast:
        """The usual input is the deviant one without some of its loops."""
        if (deviant := self._run_with(kept)) is None:
            raise SetAside("it did not happen again")
        loops = [loop for loop in deviant.loops if loop.stop < len(deviant)]
        looks = [loop for loop in loops if deviant.only_looks(loop)]
        outermost = [loop for loop in loops if not any(set(loop) < set(other) for other in loops)]
        for gone in filter(None, [looks, *([loop] for loop in reversed(outermost[-3:]) if self._is_wrong_place)]):
            indices = deviant.without(gone)
            usual = self._trials.run([deviant.moves[index] for index in indices])
            if usual is None or self._mark.deviates(usual) or not _start_alike(usual, deviant, is_exact=gone is looks):
                continue
            causes = tuple(sorted(set(range(len(deviant))) - set(indices)))
            claim = self._mark.claim(usual, deviant)
            if reason := _reason_to_set_aside(usual, deviant, causes, claim, only_looks=gone is looks):
                raise SetAside(reason)
            if claim:
                return Contrast(usual, deviant, causes, claim)
        raise SetAside("the screen before, or the way there, explains it")

    def _run_with(self, kept: Sequence[range]) -> Run | None:
        found = self._found
        indices = found.without(loop for loop in self._loops if loop not in kept)
        run = self._trials.run([found.moves[index] for index in indices])
        return run if run and run.screens[-2].is_comparable(found.screens[-2]) else None


def _reason_to_set_aside(
    usual: Run, deviant: Run, causes: Sequence[int], claim: Claim | None, *, only_looks: bool
) -> str | None:
    if not only_looks and deviant.sets_something(causes) and SETTING:
        return "a setting explains it"
    if {deviant.events[index] for index in (*causes, -1)} == {"press-key back"} and BACK_TWICE:
        return "the app asks for Back twice"
    if _is_remembered(deviant, causes) and REMEMBERED:
        return "the page remembers what was chosen on it"
    if _is_shown_only_once(usual, deviant, causes) and SHOWN_ONCE:
        return "it is shown only once"
    is_selection = claim and claim.fact and claim.fact.state == "selected"
    if is_selection and any(deviant.events[index] == "press-key enter" for index in causes) and KEY_SELECTS:
        return "Android shows a selection once a key was pressed"
    return None


def _start_alike(usual: Run, deviant: Run, *, is_exact: bool) -> bool:
    one, other = usual.screens[-2], deviant.screens[-2]
    subject = usual.subject(len(usual) - 1)
    beneath = [[run.screens[index].page for index in run.below[-2]] for run in (usual, deviant)]
    if subject != deviant.subject(len(deviant) - 1) or beneath[0] != beneath[1]:
        return False
    if is_exact or not subject:
        return one.counts == other.counts
    return {f for f in one.counts if f.row in ("", subject)} == {f for f in other.counts if f.row in ("", subject)}


def _is_remembered(run: Run, causes: Sequence[int]) -> bool:
    """The event opens a page on which the steps that cause it chose something. To submit a form is no choice."""
    there = (index for index in causes if run.screens[index].activity == run.last.activity)
    changes = (index for index in there if run.roles[index] in (Role.ENTER, Role.COMMIT))
    return run.came_from[-1] is None and any(not run.submits(index) for index in changes)


def _is_shown_only_once(usual: Run, deviant: Run, causes: Sequence[int]) -> bool:
    """The causes have already shown this tip or permission request, or have changed where leaving the app leads."""
    is_repeated = any(deviant.screens[index + 1].page == usual.last.page for index in causes)
    is_repeated &= usual.last.page != deviant.last.page
    return (is_repeated and usual.last.page.window != "") or (usual.roles[-1] is Role.LEAVE and not usual.last.is_own)
