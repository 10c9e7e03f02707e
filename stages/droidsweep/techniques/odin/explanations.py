"""Reasons why a rare outcome is no bug, although a control run behaves as usual. The paper leaves these to a person."""

from collections.abc import Sequence

from droidsweep.base.heuristics import heuristic
from droidsweep.gui.actions import Relaunch, Rotate, Swipe
from droidsweep.screens.purpose import Purpose
from droidsweep.techniques.contrast.claims import Contrast
from droidsweep.techniques.contrast.roles import Role
from droidsweep.techniques.contrast.run import Run

CHANGED = heuristic("odin.changed", "Steps that change something are meant to have an effect, which may show late.")
LEAVING = heuristic("odin.leaving", "An app may ask for Back twice, or have more pages to go back through.")
REMEMBERED = heuristic("odin.remembered", "A page may remember what was entered on it and cancelled.")
UNSEEN = heuristic("odin.unseen", "A touch may select text or a row, or open suggestions, which no tree shows.")


def reason_to_set_aside(found: Contrast) -> str | None:
    usual, deviant, causes = found.usual, found.deviant, found.causes
    if usual.roles[-1] in (Role.LEAVE, Role.CANCEL) and (found.claim.fact is None or not deviant.last.is_own):
        if _was_done_with(deviant, causes):
            return None
        if LEAVING:
            return "where Back leads depends on the steps before"
    if any(screen.page.window == "gone" for screen in deviant.screens[causes[0] : causes[-1] + 1]) and LEAVING:
        return "those steps have left the app, which may come back on other pages"
    if _is_about_a_deleted_item(deviant, causes) or _ends_in_a_rebuild(deviant, causes):
        return None
    if deviant.changes(causes) and CHANGED:
        return "those steps have changed something, which explains it"
    if _is_remembered(deviant, causes) and REMEMBERED:
        return "the page remembers what was entered on it"
    if any(_is_an_unseen_touch(deviant, index) for index in causes) and UNSEEN:
        return "those steps have moved the focus or selected something"
    return None


def _is_an_unseen_touch(run: Run, index: int) -> bool:
    """A row that does not slide takes a swipe as a tap."""
    if isinstance(run.moves[index].action, Swipe):
        return run.screens[index].counts == run.screens[index + 1].counts
    return run.roles[index] is Role.IDLE and run.position(index) is not None


def _was_done_with(run: Run, causes: Sequence[int]) -> bool:
    """The run ends on a page that the steps that cause it had left by Save or Delete."""
    closing = (index for index in causes if run.purposes[index] & (Purpose.SUBMIT | Purpose.DELETE))
    pages = {(run.screens[index].activity, run.screens[index + 1].activity) for index in closing}
    back_to, back_from = run.last.activity, run.screens[-2].activity
    return run.last.is_own and back_to != back_from and (back_to, back_from) in pages


def _is_about_a_deleted_item(run: Run, causes: Sequence[int]) -> bool:
    """Those steps began with the very event that now goes wrong, and deleted what it had opened."""
    last = len(run) - 1
    openers = {opener for index in run.deletions(causes) for opener in run.below[index] if opener in causes}
    return any((run.events[at], run.subject(at)) == (run.events[last], run.subject(last)) for at in openers)


def _ends_in_a_rebuild(run: Run, causes: Sequence[int]) -> bool:
    """That has taken back what the other steps did to the screen, and not what they did to the app."""
    return isinstance(run.moves[causes[-1]].action, Rotate | Relaunch) and not run.sets_something(run.changes(causes))


def _is_remembered(run: Run, causes: Sequence[int]) -> bool:
    """The event opens a page on which the steps that cause it chose something. To submit a form is no choice."""
    there = (index for index in causes if run.screens[index].activity == run.last.activity)
    return run.came_from[-1] is None and any(run.roles[index] is Role.ENTER for index in there)
