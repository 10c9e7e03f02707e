"""GUI effects (definition 7)."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from droidsweep.gui.diff import Edit, Labelled, edits
from droidsweep.screens.reader import Fact, Screen

Differ = Callable[[Labelled, Labelled], list[Edit]]


class Effect(NamedTuple):
    """A view is added if it has no `old`, deleted if it has no `new`, and else changed."""

    old: Fact | None
    new: Fact | None


class Effects:
    """Computes the difference of each pair of screens once."""

    def __init__(self, differ: Differ = edits) -> None:
        self._differ = differ
        self.between = lru_cache(maxsize=20_000)(self._between)

    def _between(self, before: Screen, after: Screen) -> tuple[Effect, ...]:
        """A view that only moved has no effect, though the shortest script may delete it and add it again."""
        if before.counts == after.counts:
            return ()
        gone, come = before.counts - after.counts, after.counts - before.counts
        found = []
        for edit in self._differ(before.labelled, after.labelled):
            old = before.facts.get(edit.old) if edit.old is not None else None
            new = after.facts.get(edit.new) if edit.new is not None else None
            old, new = old if old in gone else None, new if new in come else None
            if old and new and old.slot == new.slot and (old.row == new.row or old.state == new.state):
                found.append(Effect(old, new))
            else:
                found += [effect for effect in (Effect(old, None), Effect(None, new)) if any(effect)]
        return tuple(dict.fromkeys(found))
