"""Reasons why a rare outcome is no bug, although a control run behaves as usual. The paper leaves these to a person."""

from collections.abc import Sequence

from droidsweep.base.heuristics import heuristic
from droidsweep.gui.actions import LongTap, SetText
from droidsweep.gui.tree import Flag
from droidsweep.screens.purpose import Purpose
from droidsweep.techniques.contrast.claims import Contrast
from droidsweep.techniques.contrast.roles import Role
from droidsweep.techniques.contrast.run import Run

SETTING = heuristic("odin.setting", "A rare outcome after a change in the settings is no bug.")
LEAVING = heuristic("odin.leaving", "An app may ask for Back twice, or have more pages to go back through.")
REMEMBERED = heuristic("odin.remembered", "A page may remember what was chosen on it.")
UNSEEN = heuristic("odin.unseen", "Enter may type a line or move the focus, and a long press may select text.")
ADDED = heuristic("odin.added", "What earlier steps have added or moved may show later, or be asked about.")


def reason_to_set_aside(found: Contrast) -> str | None:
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
    if _only_closes_suggestions(found) and UNSEEN:
        return "the tap has only closed what a focused field had opened"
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


def _only_closes_suggestions(found: Contrast) -> bool:
    """It does nothing while another field has the focus. A field's suggestions are a window that no tree has."""
    usual, deviant = (
        {at for at, widget in enumerate(run.screens[-2].tree) if widget.has(Flag.EDITABLE) and widget.has(Flag.FOCUSED)}
        for run in (found.usual, found.deviant)
    )
    return bool(deviant - usual) and found.deviant.screens[-2].counts == found.deviant.last.counts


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
