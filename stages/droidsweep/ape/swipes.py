"""Swipes a list's row aside, which no widget announces. Departure: APE swipes only what says that it scrolls."""

from collections import Counter
from random import Random

from droidsweep.ape.screen import OURS, Screen
from droidsweep.gui.actions import Swipe, Tap
from droidsweep.gui.trace import Step
from droidsweep.gui.tree import Tree

REPEAT_RATE = 0.04
MAX_REPEATS = 6

_Kind = tuple[str, bool]  # a family of rows, and whether the swipe goes left


class Swipes:
    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._tries: Counter[_Kind] = Counter()
        self._idle: set[_Kind] = set()
        self._made: _Kind | None = None

    def observe(self, step: Step) -> None:
        if self._made and (step.after.tree == step.before or step.after.failures):
            self._idle.add(self._made)
        self._made = None

    def next(self, screen: Screen, tree: Tree) -> Swipe | None:
        """Each kind of row goes each way once, and now and then again if that did something."""
        if screen.content.title:
            return None
        repeats = self._rng.random() < REPEAT_RATE
        for option, subject in screen.content.subjects.items():
            if option.kind != Tap.kind or option.position is None or not _is_row(tree, option.position, subject.member):
                continue
            for kind in (subject.family, True), (subject.family, False):
                if not self._tries[kind] or (repeats and kind not in self._idle and self._tries[kind] < MAX_REPEATS):
                    self._tries[kind] += 1
                    self._made = kind
                    row = tree[option.position]
                    margin, y = (row.right - row.left) // 8, row.center[1]
                    start, end = row.left + margin, row.right - margin
                    return Swipe(end, y, start, y) if kind[1] else Swipe(start, y, end, y)
        return None


def _is_row(tree: Tree, position: int, words: str) -> bool:
    """It is wide, and shows what we typed or lies in a RecyclerView."""
    row, root = tree[position], tree[0]
    if (row.right - row.left) * 3 < (root.right - root.left) * 2:
        return False
    return words == OURS or (row.parent >= 0 and tree[row.parent].cls.endswith("RecyclerView"))
