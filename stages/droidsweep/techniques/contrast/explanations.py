"""Reasons why a difference between two runs is no bug."""

from itertools import takewhile

from droidsweep.base.heuristics import heuristic
from droidsweep.execute.scenario import Move
from droidsweep.gui import actions as a
from droidsweep.gui.numbers import plain_numbers
from droidsweep.gui.tree import Flag
from droidsweep.techniques.contrast.claims import Contrast, frame
from droidsweep.techniques.contrast.roles import Role
from droidsweep.techniques.contrast.trials import Trials

_MOVE_MS = 1000  # what a move is taken to last, where a wait stands in for it

ENTERED = heuristic("functional.entered", "A label that catches up with what the run typed is no bug.")
SETTING = heuristic("functional.setting", "A setting that takes effect late is no bug.")
FIRST_LAUNCH = heuristic("functional.first-launch", "A welcome that a second launch lacks too is no bug.")
STORED = heuristic("functional.stored", "What a page opens with may differ by what the app has stored.")
WAITING = heuristic("functional.waiting", "A difference that waiting as long also brings about is no bug.")
SCROLLED = heuristic("functional.scrolled", "A list may stay where it was scrolled to, and a page on its tab.")
HIGHLIGHT = heuristic("functional.highlight", "The row that a key has highlighted is no choice of the user's.")
HASTE = heuristic("functional.haste", "A difference that needs steps faster than a person takes them is no bug.")


def explanation(found: Contrast, trials: Trials) -> str | None:
    if (_shows_what_was_entered(found) and ENTERED) or (_follows_a_setting(found) and SETTING):
        return "the run itself changed that value"
    if _is_first_run(found, trials) and FIRST_LAUNCH:
        return "the app shows that only on its first launch"
    if found.instead:
        return None
    if _is_highlight(found) and HIGHLIGHT:
        return "a key has highlighted that row, until the next touch"
    if _stays_scrolled(found) and SCROLLED:
        return "the list has stayed where it was scrolled to"
    if _has_another_top_row(found) and SCROLLED:
        return "what seems to be a title is the top of a page that was scrolled"
    if _stays_on_its_tab(found) and SCROLLED:
        return "the page has stayed on the tab that was chosen"
    if STORED and _is_stored(found, trials):
        return "the app has stored that, as it outlasts a restart"
    idle = trials.instead(found, Move(a.Wait(_MOVE_MS * (len(found.causes) + 2)), event=a.Wait.kind))
    if (idle is None or found.claim.holds(found.usual.last, idle.deviant.last)) and WAITING:
        return "waiting as long has the same result"
    if HASTE and _is_haste(found, trials):
        return "it goes right after a moment's pause"
    return None


def _is_highlight(found: Contrast) -> bool:
    """A key ends touch mode, and a list then marks a row as selected."""
    if (fact := found.claim.fact) is None or not fact.row:
        return False
    selecting = [run for run in (found.usual, found.deviant) if fact._replace(state="selected") in run.last.counts]
    if len(selecting) != 1:
        return False
    untouched = takewhile(lambda move: not isinstance(move.action, a.WidgetAction), reversed(selecting[0].moves))
    return any(move.action in (a.PressKey("enter"), a.PressKey("menu")) for move in untouched)


def _stays_scrolled(found: Contrast) -> bool:
    """The widget is out of sight, in a list that was scrolled. One that has jumped back to its start is not so."""
    run, (fact, shown) = found.deviant, found.claim
    screen = found.usual.last if shown else run.last
    if fact is None or None not in found.positions or (position := screen.position_of(fact)) is None:
        return False
    lists = {screen.tree[at].cls for at in screen.tree.ancestors(position) if screen.tree[at].has(Flag.SCROLLABLE)}
    has_jumped = any(earlier.counts == run.last.counts for earlier in run.screens[: found.causes[0]])
    moves = found.causes if has_jumped else range(len(run))
    scrolls = (run.moves[index].action for index in moves if run.screens[index].page == screen.page)
    return any(isinstance(action, a.Scroll) and action.target.cls in lists for action in scrolls)


def _has_another_top_row(found: Contrast) -> bool:
    run, (right, wrong) = found.usual, (found.usual.last.page, found.deviant.last.page)
    scrolls = ((index, move.action) for index, move in enumerate(run.moves) if isinstance(move.action, a.Scroll))
    vertical = (index for index, scroll in scrolls if scroll.direction in ("up", "down"))
    return right != wrong and any((run.screens[at].page, run.screens[at + 1].page) == (wrong, right) for at in vertical)


def _stays_on_its_tab(found: Contrast) -> bool:
    right, wrong = found.usual.last.page, found.deviant.last.page
    was_there = any(found.deviant.screens[index].page == wrong for index in found.causes)
    return right[:2] == wrong[:2] and right.tabs != wrong.tabs and was_there


def _is_haste(found: Contrast, trials: Trials) -> bool:
    """An app may finish a step a little later, as by making its menu again, and that takes back the next one."""
    moves, done = found.deviant.moves, found.causes[-1] + 1
    patient = trials.run([*moves[:done], Move(a.Wait(_MOVE_MS), event=a.Wait.kind), *moves[done:]])
    return patient is not None and not found.claim.holds(found.usual.last, patient.last)


def _shows_what_was_entered(found: Contrast) -> bool:
    """A label has caught up with text that the run typed, and has not cancelled, changed or left for another item."""
    run, (usual, deviant) = found.deviant, found.positions
    if deviant is not None and usual is not None and not run.last.tree[deviant].has(Flag.EDITABLE):
        right, wrong = found.usual.last.tree[usual].text, run.last.tree[deviant].text
    elif found.claim.fact is None and found.usual.last.page[:2] == run.last.page[:2]:
        right, wrong = found.usual.last.title, run.last.title
    else:
        return False
    commits = 0
    for index in reversed(run.changes(range(len(run)))):
        commits += run.roles[index] is Role.COMMIT
        action = run.moves[index].action
        if isinstance(action, a.SetText | a.TypeText) and commits <= 1 and action.text.strip():
            if _says(right, action.text):
                return False
            if _says(wrong, action.text):
                return {run.subject(later) for later in range(index, len(run))} <= {"", run.subject(index)}
    return False


def _says(label: str, typed: str) -> bool:
    return f" {plain_numbers(typed).strip()} " in f" {plain_numbers(label)} "


def _follows_a_setting(found: Contrast) -> bool:
    """Steps that only look have brought a changed setting into effect. Lost state would show an earlier value."""
    run, position = found.deviant, found.positions[1]
    if position is None or run.changes(found.causes) or not run.sets_something(run.changes(range(len(run)))):
        return False
    return not any(run.last.facts[position] in screen.counts for screen in run.screens[: found.causes[0] + 1])


def _is_stored(found: Contrast, trials: Trials) -> bool:
    """The last move opens something, and that differs after a restart too: a tip was shown, or a choice was kept.

    A leftover in memory would be gone by then. That looking changes the user's items is never explained so.
    """
    usual, deviant, claim = found.usual, found.deviant, found.claim
    is_of_items = claim.fact in usual.last.data | deviant.last.data and frame(usual.last) <= frame(deviant.last)
    done = range(found.causes[-1] + 1)
    if usual.came_from[-1] is not None or is_of_items or len(done) == len(deviant):
        return False
    histories = [deviant.moves[i] for i in done if i not in found.causes], [deviant.moves[i] for i in done]
    plain, marked = (trials.after_restart(history, usual.moves).last for history in histories)
    return claim.holds(plain, marked)


def _is_first_run(found: Contrast, trials: Trials) -> bool:
    """The usual run shows a welcome that a second launch lacks too."""
    again = trials.run([Move(a.Stop()), Move(a.Launch())])
    if again is None:
        return False
    first, second = again.screens[0], again.last
    if found.claim.fact is not None:
        return found.claim.shown and found.claim.holds(first, second)
    is_on_welcome = all(screen.page != second.page for screen in found.usual.screens)
    return is_on_welcome and found.deviant.last.page == second.page
