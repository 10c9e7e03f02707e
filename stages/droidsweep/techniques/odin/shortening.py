"""Replays a deviant input and shortens it while it stays deviant, until the steps that matter stand out.

The paper leaves that to a person. A rare outcome is mostly right: earlier steps were meant to bring it about. So it is
reported only if those steps did no more than look around, or if the event then goes to the wrong place.
"""

from collections.abc import Sequence

from droidsweep.diagnose.minimise import minimise
from droidsweep.techniques.contrast.claims import Contrast
from droidsweep.techniques.contrast.roles import Role
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.contrast.trials import Trials
from droidsweep.techniques.odin.deviants import Mark


def shortened(found: Run, mark: Mark, trials: Trials, *, is_grave: bool) -> Contrast | str:
    """Or why it is no report. `found` ends in the deviant behaviour."""
    loops = [loop for loop in found.loops if loop.stop < len(found)]
    start = found.screens[-2]

    def run_with(kept: Sequence[range]) -> Run | None:
        run = trials.run([found.moves[index] for index in found.without(loop for loop in loops if loop not in kept)])
        return run if run and run.screens[-2].is_comparable(start) else None

    def deviates(kept: Sequence[range]) -> bool:
        return (run := run_with(kept)) is not None and mark.deviates(run)

    changing = [loop for loop in loops if not found.only_looks(loop)]
    if deviates(changing):
        if not is_grave or not changing:
            return "earlier changes, or the way there, explain it"
        kept = changing
    elif run_with(changing) is None and not is_grave:
        return "it cannot be set against a plainer input"
    elif deviates(loops):
        kept = loops
    else:
        return "it did not happen again"
    kept = minimise(kept, deviates, stop=trials.is_over)
    deviant = run_with(kept)
    assert deviant is not None
    return _contrast(deviant, mark, trials, is_grave)


def _contrast(deviant: Run, mark: Mark, trials: Trials, is_grave: bool) -> Contrast | str:
    """The usual input is the deviant one without some of its loops."""
    loops = [loop for loop in deviant.loops if loop.stop < len(deviant)]
    looks = [loop for loop in loops if deviant.only_looks(loop)]
    outermost = [loop for loop in loops if not any(set(loop) < set(other) for other in loops)]
    for gone in filter(None, [looks, *([loop] for loop in reversed(outermost[-3:]) if is_grave)]):
        indices = deviant.without(gone)
        usual = trials.run([deviant.moves[index] for index in indices])
        if usual is None or mark.deviates(usual) or not _start_alike(usual, deviant, is_exact=gone is looks):
            continue
        matter = tuple(sorted(set(range(len(deviant))) - set(indices)))
        if gone is not looks and deviant.sets_something(matter):
            return "a setting explains it"
        if {deviant.events[index] for index in (*matter, -1)} == {"press-key back"}:
            return "the app asks for Back twice"
        if _is_remembered(deviant, matter):
            return "the page remembers what was chosen on it"
        if _was_used_up(usual, deviant, matter):
            return "it is shown only once"
        if claim := mark.claim(usual, deviant):
            is_selection = claim.fact is not None and claim.fact.state == "selected"
            if is_selection and any(deviant.events[index] == "press-key enter" for index in matter):
                return "Android shows a selection once a key was pressed"
            return Contrast(usual, deviant, matter, claim)
    return "the screen before, or the way there, explains it"


def _start_alike(usual: Run, deviant: Run, *, is_exact: bool) -> bool:
    one, other = usual.screens[-2], deviant.screens[-2]
    subject = usual.subject(len(usual) - 1)
    beneath = [[run.screens[index].page for index in run.below[-2]] for run in (usual, deviant)]
    if subject != deviant.subject(len(deviant) - 1) or beneath[0] != beneath[1]:
        return False
    if is_exact or not subject:
        return one.counts == other.counts
    return {f for f in one.counts if f.row in ("", subject)} == {f for f in other.counts if f.row in ("", subject)}


def _is_remembered(run: Run, matter: Sequence[int]) -> bool:
    """The event opens a page on which the steps that matter chose something. To submit a form is no choice."""
    there = (index for index in matter if run.screens[index].activity == run.last.activity)
    changes = (index for index in there if run.roles[index] in (Role.ENTER, Role.COMMIT))
    return run.came_from[-1] is None and any(not run.submits(index) for index in changes)


def _was_used_up(usual: Run, deviant: Run, matter: Sequence[int]) -> bool:
    """A tip or a request for a permission, or a way out that the steps that matter have changed."""
    is_repeated = any(deviant.screens[index + 1].page == usual.last.page for index in matter)
    is_repeated &= usual.last.page != deviant.last.page
    return (is_repeated and usual.last.page.window != "") or (usual.roles[-1] is Role.LEAVE and not usual.last.is_own)
