"""Pairs the widgets of a screen of the old build with those of the new, also if they were renamed or moved."""

import difflib
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from droidsweep.gui.lookup import TOAST, with_toasts
from droidsweep.gui.trace import Observation
from droidsweep.gui.tree import Flag, Tree
from droidsweep.screens.layout import PRESSABLE, popup_title
from droidsweep.screens.mask import Mask, timeless
from droidsweep.screens.reader import Screen

STATES = Flag.CHECKED | Flag.SELECTED | Flag.ENABLED

_DATE = re.compile(r"\b(\d{1,4})([./-])(\d\d?)\2(\d{1,4})\b")
_CHUNK, _LONGEST = 200, 4_000
_ALIKE = 0.5


class Item(NamedTuple):
    """A widget that says something, shows a picture, or can be acted on and has nothing inside that does."""

    position: int
    id: str
    cls: str
    label: str  # of a field, its hint
    text: str  # of a field, what it holds
    row: str  # the words of the list's row that holds it
    state: int


class Shown:
    """One screen of one build."""

    def __init__(self, tree: Tree | None, activity: str, toasts: tuple[str, ...]) -> None:
        self.screen = Screen(tree, activity, Mask())
        self.activity, self.window = self.screen.activity, self.screen.page.window
        self.tree = with_toasts(tree, toasts) if toasts else self.screen.tree

    @cached_property
    def items(self) -> list[Item]:
        tree, drawer, found = self.tree, self.screen.drawer, list[Item]()
        behind = range(0) if drawer is None else tree.subtree(tree.children[tree[drawer].parent][0])
        for position in reversed(range(len(tree))):
            widget = tree[position]
            is_empty = not found or found[-1].position not in tree.subtree(position)
            is_control = widget.has(Flag.EDITABLE | Flag.CHECKABLE) or (widget.has(PRESSABLE) and is_empty)
            says = widget.label.strip() or (widget.resource_id and "Image" in widget.cls)
            has_area = widget.right > widget.left and widget.bottom > widget.top
            if (says or (is_control and not widget.is_list)) and has_area and position not in behind:
                found.append(self._item(position))
        return found[::-1]

    @cached_property
    def ids(self) -> set[str]:
        return {widget.short_id for widget in self.tree if widget.resource_id}

    def text_of(self, item: Item) -> str:
        """As it is on screen, times and all."""
        widget = self.tree[item.position]
        return item.text and (widget.text if without_times(widget.text) == item.text else widget.label)[:_LONGEST]

    def is_data(self, position: int) -> bool:
        """It is part of a row of the user's, not of a menu or the settings."""
        return position < len(self.screen.tree) and self.screen.is_data(position)

    def _item(self, position: int) -> Item:
        widget = self.tree[position]
        if widget.cls == TOAST:
            return Item(position, "toast", "Toast", without_times(widget.text), without_times(widget.text), "", 0)
        label = without_times(widget.label)
        text = without_times(widget.text) if widget.has(Flag.EDITABLE) else label
        # A list hands its selection down, and a key that opens a menu selects its first row.
        inherits = position > 0 and self.tree[widget.parent].has(Flag.SELECTED) and not widget.text
        state = widget.flags & STATES & ~(Flag.SELECTED * (inherits or self.tree.floating))
        return Item(position, widget.short_id, widget.short_class, label, text, self.screen.row_of(position), state)


def shown(observation: Observation) -> Shown:
    return _shown(observation.tree, observation.activity or "", tuple(observation.toasts))


_shown = lru_cache(maxsize=4_096)(Shown)


@lru_cache(maxsize=50_000)
def without_times(text: str) -> str:
    """Without clock times and durations, in which any two runs differ. Dates stay."""
    dated = _DATE.sub(r"\1\2‹›\3\2‹›\4", text[:_LONGEST])
    return " ".join(timeless(dated[at : at + _CHUNK]) for at in range(0, len(dated), _CHUNK)).replace("‹›", "")


class Matching:
    def __init__(self, old: Shown, new: Shown) -> None:
        self.old, self.new = old, new
        self.pairs: list[tuple[Item, Item]] = []
        self.gone, self.added = list(old.items), list(new.items)
        self._by(lambda _, item: item[1:])
        self._by(lambda _, item: (item.id, item.label, item.text, item.row))
        self._by(lambda _, item: (item.id, item.label, item.text) if item.id or item.text else None)
        self._by(lambda _, item: (item.text or item.label).casefold() or None)
        self._by(lambda screen, item: screen.tree.names.get(screen.tree[item.position].label))
        self._by(lambda _, item: (item.id, item.row) if item.id and item.row else None)
        self._by(lambda screen, item: item.id if item.id and not _is_repeated(screen, item) else None)
        self._named = len(self.pairs)
        self._by_place()
        self.pairs.sort()

    def counterpart(self, position: int, *, of_old: bool) -> int | None:
        pairs = self.pairs if of_old else [pair[::-1] for pair in self.pairs]
        return next((other.position for item, other in pairs if item.position == position), None)

    @cached_property
    def looks_alike(self) -> bool:
        """Whether the two are one page, if they are the same window of one activity."""
        old, new = self.old, self.new
        own = [sum(not screen.is_data(item.position) for item in screen.items) for screen in (old, new)]
        if old.window == "popup" and (title := popup_title(old.tree)) and title == popup_title(new.tree):
            return self._named >= _ALIKE * min(own)
        if self._named >= _ALIKE * max(own) and self._has_same_title():
            return True
        return len(old.ids & new.ids) > (1 - _ALIKE / 2) * len(old.ids | new.ids) and not old.window

    def _has_same_title(self) -> bool:
        """Two pages of one activity share their bars. A title that was reworded stands over the same widgets."""
        titles = self.old.screen.title, self.new.screen.title
        kept = {old.text for old, new in self.pairs if old.text == new.text}
        has_only_moved = not all(titles) and max(titles) in kept
        is_same = self.old.screen.page.title == self.new.screen.page.title or has_only_moved
        return is_same or len(self.gone) + len(self.added) <= len(self.pairs) / 2

    def _by(self, key: Callable[[Shown, Item], Hashable]) -> None:
        """Pairs the items that have the same key, in their order. None is no key."""
        if not (self.gone and self.added):
            return
        waiting = defaultdict(list)
        for item in reversed(self.added):
            waiting[key(self.new, item)].append(item)
        waiting.pop(None, None)
        self._take([(item, alike.pop()) for item in self.gone if (alike := waiting.get(key(self.old, item)))])

    def _by_place(self) -> None:
        """Pairs what is left between the same neighbours: in order if there are as many, else by their words."""
        gaps: defaultdict[Hashable, tuple[list[Item], list[Item]]] = defaultdict(lambda: ([], []))
        for side, items in enumerate((self.gone, self.added)):
            for item in items:
                before = [pair for pair in self.pairs if pair[side].position < item.position]
                neighbour = max(before, key=lambda pair: pair[side].position, default=None)
                is_renamed = item.id and item.id not in (self.new, self.old)[side].ids and not item.row
                gaps[neighbour, None if is_renamed else item.id, item.cls][side].append(item)
        for gone, added in gaps.values():
            self._take(list(zip(gone, added, strict=True)) if len(gone) == len(added) else _most_alike(gone, added))

    def _take(self, pairs: Sequence[tuple[Item, Item]]) -> None:
        self.pairs += pairs
        olds, news = {old for old, _ in pairs}, {new for _, new in pairs}
        self.gone = [item for item in self.gone if item not in olds]
        self.added = [item for item in self.added if item not in news]


matching = lru_cache(maxsize=4_096)(Matching)


def _is_repeated(screen: Shown, item: Item) -> bool:
    return bool(item.row) or sum(other.id == item.id for other in screen.items) > 1


def _most_alike(gone: Sequence[Item], added: Sequence[Item]) -> list[tuple[Item, Item]]:
    left, pairs = {item.text[:_CHUNK]: item for item in added}, []
    for item in gone:
        for text in difflib.get_close_matches(item.text[:_CHUNK], left, n=1, cutoff=0.7):
            pairs.append((item, left.pop(text)))
    return pairs
