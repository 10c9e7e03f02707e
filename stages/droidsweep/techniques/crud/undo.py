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
from droidsweep.screens.reader import Reader, Screen
from droidsweep.screens.text import digest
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
        # One that was there before is of an earlier change, or an editor's own, which may take back only a part.
        if _undos(before.tree) or not changed.is_comparable(undone):
            continue
        gone, come = _only_on(before, changed), _only_on(changed, before)
        if any(before.facts[at] in undone.counts for at in gone) or any(
            changed.facts[at] not in undone.counts for at in come
        ):
            continue
        lost = (assert_shown(before.tree, at, unlike=undone.tree) for at in gone)
        left = (assert_hidden(changed.tree, at, unlike=before.tree) for at in come)
        if assertion := next(filter(None, (*lost, *left)), None):
            wrong = f"should show {quoted(before.facts[gone[0]].words)} again" if gone else "should be as it was"
            explanation = f"The screen {wrong}. The step to undo: {sentence(trace.steps[index])}."
            title = f"In {short_name(undone.activity)}, Undo does nothing"
            marked = undone.position_of(changed.facts[come[0]]) if come else None
            evidence = Evidence(
                trace.until(index + 1), title, "functional", "major", explanation, None, assertion, marked
            )
            yield digest("undo", undone.place), evidence


def _presses_undo(step: Step) -> bool:
    if not isinstance(step.action, a.Tap) or step.before is None or step.position is None or step.after.failures:
        return False
    return is_called(step.before, step.position, "undo")


def _undos(tree: Tree) -> list[Widget]:
    return [widget for position, widget in enumerate(tree) if widget.label and is_called(tree, position, "undo")]


def _only_on(screen: Screen, other: Screen) -> list[int]:
    """The widgets with lasting words: no time, and no notice beside an Undo.

    None is in a list that scrolls, where an item may come back out of sight.
    """
    tree, undos = screen.tree, _undos(screen.tree)
    worded = (at for at, fact in screen.facts.items() if fact.words and TIME not in fact.words)
    fixed = (at for at in worded if not any(tree[above].has(Flag.SCROLLABLE) for above in tree.ancestors(at)))
    apart = (at for at in fixed if not any(undo.top < tree[at].bottom and tree[at].top < undo.bottom for undo in undos))
    return [at for at in apart if screen.facts[at] not in other.counts]
