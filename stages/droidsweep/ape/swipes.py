"""Swipes a row aside and pulls a page down, which no widget announces. Departure: APE swipes only what scrolls."""

from collections import Counter
from random import Random

from droidsweep.ape.experience import Experience
from droidsweep.ape.screen import OURS, Screen
from droidsweep.gui.actions import Swipe, Tap
from droidsweep.gui.trace import Step
from droidsweep.gui.tree import Tree
from droidsweep.replay.options import option_of

REPEAT_RATE = 0.04
MAX_REPEATS = 6
PULL_RATE = 0.2  # on a page where that opens something

_Kind = tuple[str, bool]  # a family of rows, and whether the swipe goes left


class Swipes:
    def __init__(self, experience: Experience, rng: Random) -> None:
        self._experience = experience
        self._rng = rng
        self._tries: Counter[_Kind] = Counter()
        self._idle: set[_Kind] = set()
        self._made: _Kind | None = None

    def observe(self, step: Step) -> None:
        if self._made and (step.after.tree == step.before or step.after.failures):
            self._idle.add(self._made)
        self._made = None

    def next(self, screen: Screen, tree: Tree) -> Swipe | None:
        return None if screen.content.title else self._row(screen, tree) or self._pull(screen, tree)

    def _pull(self, screen: Screen, tree: Tree) -> Swipe | None:
        """As to refresh. Each page has it once."""
        root = tree[0]
        height, x = root.bottom - root.top, root.center[0]
        pull = Swipe(x, root.top + height // 4, x, root.top + height * 7 // 8)
        tally = self._experience.tally(screen.subject(option_of(pull, None)))
        return pull if not tally.tries or (tally.opens * 2 > tally.tries and self._rng.random() < PULL_RATE) else None

    def _row(self, screen: Screen, tree: Tree) -> Swipe | None:
        """Each kind of row goes each way once, and now and then again if that did something."""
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
