"""An Undo that comes with a change must take that change back. PBFDroid has no such operation."""

from collections.abc import Iterator
from dataclasses import dataclass

from droidsweep.execute.oracle import Evidence
from droidsweep.flows.assertions import assert_hidden, assert_shown
from droidsweep.gui import actions as a
from droidsweep.gui.trace import Step, Trace
from droidsweep.gui.tree import Flag, Tree, Widget
from droidsweep.gui.wording import quoted, sentence, short_name
from droidsweep.screens.mask import TIME
from droidsweep.screens.purpose import is_called
from droidsweep.screens.reader import Fact, Reader, Screen
from droidsweep.screens.text import digest, without_numbers
from droidsweep.techniques.contrast.run import Run


@dataclass(frozen=True)
class UndoOracle:
    finding: str

    def check(self, trace: Trace) -> Evidence | None:
        return next((evidence for finding, evidence in idle_undos(trace, Reader()) if finding == self.finding), None)


def idle_undos(trace: Trace, read: Reader) -> Iterator[tuple[str, Evidence]]:
    """Each Undo that was pressed as soon as it came, and left the page as it was. With the id of its finding."""
    run = Run(trace, read)
    for index, step in enumerate(trace.steps[1:]):
        if not _presses_undo(step) or (earlier := run.came_from[index]) is None:
            continue
        before, changed, undone = (run.screens[at] for at in (earlier, index, index + 1))
        is_direct = all(screen.page.window == "popup" for screen in run.screens[earlier + 1 : index])
        # One that was there before is of an earlier change. One that stays is an editor's, with rules of its own.
        is_offer = not _undos(before.tree) and not _undos(undone.tree) and changed.is_comparable(undone)
        if is_direct and is_offer and (evidence := _evidence(trace.until(index + 1), before, changed, undone)):
            yield digest("undo", undone.page[:3]), evidence


def _evidence(trace: Trace, before: Screen, changed: Screen, undone: Screen) -> Evidence | None:
    if _scrolling_rows(before) - _scrolling_rows(changed):
        return None  # that row may be back out of sight, and what the page said of it need not be
    old, new, last = (_lasting(screen, _undos(changed.tree)) for screen in (before, changed, undone))
    gone, come = _only_in(old, new), _only_in(last, old)
    lost = (assert_shown(before.tree, at, unlike=undone.tree) for at in gone)
    left = (assert_hidden(undone.tree, at, unlike=before.tree) for at in come)
    if set(new.values()) != set(last.values()) or not (assertion := next(filter(None, (*lost, *left)), None)):
        return None
    wrong = f"should show {quoted(old[gone[0]].words)} again" if gone else "should be as it was"
    explanation = f"The screen {wrong}. The step to undo: {sentence(trace.steps[-2])}."
    title = f"In {short_name(undone.activity)}, Undo does nothing"
    return Evidence(trace, title, "functional", "major", explanation, None, assertion, next(iter(come), None))


def _presses_undo(step: Step) -> bool:
    if not isinstance(step.action, a.Tap) or step.before is None or step.position is None or step.after.failures:
        return False
    return is_called(step.before, step.position, "undo")


def _undos(tree: Tree) -> list[Widget]:
    named = (at for at, widget in enumerate(tree) if widget.label or widget.has(Flag.CLICKABLE))
    return [tree[at] for at in named if is_called(tree, at, "undo") and not tree.children[at][1:]]


def _scrolls(tree: Tree, position: int) -> bool:
    return any(tree[above].has(Flag.SCROLLABLE) for above in tree.ancestors(position))


def _scrolling_rows(screen: Screen) -> set[str]:
    return {fact.row for at, fact in screen.facts.items() if fact.row and _scrolls(screen.tree, at)}


def _lasting(screen: Screen, undos: list[Widget]) -> dict[int, Fact]:
    """Its facts with words, but for times, and for what is level with an Undo: its notice, and what that covers.

    None is in a list that scrolls.
    """
    tree = screen.tree
    worded = (at for at, fact in screen.facts.items() if fact.words and TIME not in fact.words)
    fixed = (at for at in worded if not _scrolls(tree, at))
    apart = (at for at in fixed if not any(undo.top < tree[at].bottom and tree[at].top < undo.bottom for undo in undos))
    return {at: screen.facts[at] for at in apart}


def _only_in(ours: dict[int, Fact], theirs: dict[int, Fact]) -> list[int]:
    """Rows, and values whose widget has other words there. A count, or a bar for selected items, need not come back."""
    said = {(without_numbers(fact.words), bool(fact.row)) for fact in theirs.values()}
    slots = {fact.slot for fact in theirs.values() if fact.id}
    own = ((at, fact) for at, fact in ours.items() if (without_numbers(fact.words), bool(fact.row)) not in said)
    return [at for at, fact in own if fact.row or fact.slot in slots]
