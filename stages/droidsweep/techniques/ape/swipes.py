"""Swipes rows aside and pulls pages down, which no widget offers as an action."""

from collections import Counter
from random import Random

from droidsweep.gui.actions import Swipe
from droidsweep.gui.trace import Step
from droidsweep.gui.tree import Tree
from droidsweep.screens.options import option_of, pull_down
from droidsweep.screens.text import TYPED
from droidsweep.techniques.ape.screen import Screen
from droidsweep.techniques.ape.stats import ActionStats

REPEAT_RATE = 0.04
MAX_REPEATS = 6
PULL_RATE = 0.2  # on a page where that opens something

_Kind = tuple[str, bool]  # a family of rows, and whether the swipe goes left


class Swipes:
    def __init__(self, stats: ActionStats, rng: Random) -> None:
        self._stats = stats
        self._rng = rng
        self._tries: Counter[_Kind] = Counter()
        self._no_effect: set[_Kind] = set()
        self._last: _Kind | None = None

    def observe(self, step: Step) -> None:
        if self._last and (step.after.tree == step.before or step.after.failures):
            self._no_effect.add(self._last)
        self._last = None

    def next(self, screen: Screen, tree: Tree) -> Swipe | None:
        return None if screen.is_popup else self._row(screen, tree) or self._pull(screen, tree)

    def _pull(self, screen: Screen, tree: Tree) -> Swipe | None:
        """Pulls each page down once, as to refresh it, and again now and then if that opens something."""
        pull = pull_down(tree)
        counts = self._stats.counts(screen.subject(option_of(pull, None)))
        mostly_opens = counts.opens * 2 > counts.tries
        return pull if not counts.tries or (mostly_opens and self._rng.random() < PULL_RATE) else None

    def _row(self, screen: Screen, tree: Tree) -> Swipe | None:
        """Swipes each kind of row once each way, and again now and then if that had an effect."""
        repeats = self._rng.random() < REPEAT_RATE
        for option, subject in screen.taps.items():
            if option.position is None or not _is_row(tree, option.position, subject.member):
                continue
            for kind in (subject.family, True), (subject.family, False):
                may_repeat = repeats and kind not in self._no_effect and self._tries[kind] < MAX_REPEATS
                if not self._tries[kind] or may_repeat:
                    self._tries[kind] += 1
                    self._last = kind
                    row = tree[option.position]
                    margin, y = (row.right - row.left) // 8, row.center[1]
                    start, end = row.left + margin, row.right - margin
                    return Swipe(end, y, start, y) if kind[1] else Swipe(start, y, end, y)
        return None


def _is_row(tree: Tree, position: int, words: str) -> bool:
    """Whether the widget is wide, and shows what we typed or lies in a RecyclerView."""
    row, root = tree[position], tree[0]
    if (row.right - row.left) * 3 < (root.right - root.left) * 2:
        return False
    return words == TYPED or (row.parent >= 0 and tree[row.parent].cls.endswith("RecyclerView"))
