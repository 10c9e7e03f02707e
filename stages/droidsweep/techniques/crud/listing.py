"""The screen that lists one kind of item, and what it shows of them: PBFDroid's mapping from data to views (2.2)."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, Self

from droidsweep.gui import actions as a
from droidsweep.gui.numbers import plain_numbers
from droidsweep.gui.trace import Observation, Step
from droidsweep.gui.tree import Flag, Tree
from droidsweep.screens import layout
from droidsweep.screens.mask import Mask, timeless
from droidsweep.screens.options import all_options
from droidsweep.screens.reader import Screen
from droidsweep.screens.text import TYPED
from droidsweep.techniques.crud.names import holds, word_in

Control = tuple[str, str, str]

PATIENCE_MS = 11_000  # outlasts a snackbar that names the item, and a deletion that waits for its Undo
_TALLEST_ROW = 0.3  # of the screen
_NUMBER = re.compile(r"[0-9]{1,6}")


class Slot(NamedTuple):
    cls: str
    id: str
    is_in_list: bool


def slot_of(tree: Tree, position: int) -> Slot:
    is_in_list = any(tree[above].is_list for above in tree.ancestors(position))
    return Slot(tree[position].cls, tree[position].resource_id, is_in_list)


class Tally(NamedTuple):
    """A number beside the list that grows by one with each item."""

    cls: str
    id: str
    top: int
    place: int  # among the numbers of its text
    base: int  # its value with none of our items

    def read(self, tree: Tree) -> tuple[int, int] | None:
        """The widget's position, and the number."""
        for position, widget in enumerate(tree):
            if (widget.cls, widget.resource_id, widget.top) == self[:3]:
                for number in _NUMBER.findall(timeless(widget.text))[self.place :]:
                    return position, int(number)
        return None


@dataclass(frozen=True)
class Listing:
    activity: str
    heading: tuple[str, ...]  # its title and selected tabs
    fields: int
    controls: tuple[Control, ...]  # with none of our items
    later_controls: tuple[Control, ...] = ()  # that come with them
    slot: Slot | None = None  # of the widget that has an item's name
    tally: Tally | None = None

    @classmethod
    def of(cls, seen: Observation) -> Self:
        screen = read(seen)
        return cls(screen.activity, _heading(screen), len(fields_in(screen.tree)), tuple(sorted(controls_of(seen))))

    def is_shown(self, seen: Observation) -> bool:
        screen = read(seen)
        if screen.page.window or (screen.activity, _heading(screen)) != (self.activity, self.heading):
            return False
        kept = controls_of(seen).intersection(self.controls)
        return len(fields_in(screen.tree)) == self.fields and 2 * len(kept) >= len(self.controls)

    def is_at_rest(self, seen: Observation) -> bool:
        """It is shown, and in no mode, such as that of selecting, in which a tap could mean something else."""
        return self.is_shown(seen) and controls_of(seen) <= {*self.controls, *self.later_controls}

    def positions(self, tree: Tree, word: str) -> list[int]:
        """The widgets that list an item with that word."""
        return [at for at in _mentions(tree).get(word, ()) if self.slot in (None, slot_of(tree, at))]

    def survey(self, steps: Sequence[Step]) -> "Survey":
        """Reads the last step of an operation, and the waiting and scrolling after it."""
        found, waited, has_begun = Survey(), 0, False
        for step in steps:
            tree, action = step.after.tree or Tree(()), step.action
            waited += action.duration_ms if isinstance(action, a.Wait) else 0
            if waited >= PATIENCE_MS and not found.is_final:
                found, has_begun = Survey(is_final=True), False
            for word in _mentions(tree):
                if positions := self.positions(tree, word):
                    found.counts[word] = max(found.counts[word], len(positions))
                    found.texts[word] = timeless(tree[positions[0]].text)
                    found.rows[word] = plain_numbers(" ".join(tree[at].text for at in row_of(tree, positions[0])))
                    if (box := box_of(tree, positions[0])) is not None:
                        found.ticks[word] = tree[box].has(Flag.CHECKED)
            scrolls = scrolls_of(tree)
            found.is_in_view = not scrolls
            found.is_whole |= not scrolls
            if scrolls and isinstance(action, a.Scroll) and is_at_end(step):
                found.is_whole |= has_begun and action.direction == scrolls[1].direction
                has_begun |= action.direction == scrolls[0].direction
        return found


@dataclass
class Survey:
    """What a list shows, by word."""

    counts: Counter[str] = field(default_factory=Counter)
    texts: dict[str, str] = field(default_factory=dict)
    rows: dict[str, str] = field(default_factory=dict)  # all their text
    ticks: dict[str, bool] = field(default_factory=dict)
    is_final: bool = False  # the app has had its time
    is_whole: bool = False  # every row was seen
    is_in_view: bool = False  # and all at once


def read(seen: Observation) -> Screen:
    return _screen(seen.tree, seen.activity or "")


@lru_cache(maxsize=512)
def _screen(tree: Tree | None, activity: str) -> Screen:
    return Screen(tree, activity, Mask())


def _heading(screen: Screen) -> tuple[str, ...]:
    return tuple(screen.general(words) for words in (screen.page.title, *screen.page.tabs) if words not in ("", TYPED))


def controls_of(seen: Observation) -> frozenset[Control]:
    return frozenset(control for control in read(seen).controls if control[2] != TYPED)


def fields_in(tree: Tree | None) -> list[int]:
    options = all_options(tree) if tree else ()
    return [option.position for option in options if option.kind == a.SetText.kind and option.position is not None]


@lru_cache(maxsize=512)
def _mentions(tree: Tree) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for position, widget in enumerate(tree):
        if widget.text and not widget.has(Flag.EDITABLE) and (word := word_in(widget.text)):
            found.setdefault(word, []).append(position)
    return found


def shows(tree: Tree | None, word: str) -> bool:
    """Anywhere, in a field too."""
    return any(holds(widget.text, word) for widget in tree or ())


def row_of(tree: Tree, position: int) -> list[int]:
    """The widgets of the row that has this name: those level with the list's row, its pressable holder, or itself."""
    low = [at for at in tree.ancestors(position) if tree[at].bottom - tree[at].top <= _TALLEST_ROW * tree[0].bottom]
    holders = (at for at in low if tree[at].has(layout.PRESSABLE) or tree[tree[at].parent].is_list)
    if (holder := next(holders, None)) is not None and tree[holder].right - tree[holder].left < tree[0].right * 0.6:
        return list(tree.subtree(holder)) if tree[tree[holder].parent].is_list else _level_with(tree, holder)
    return _level_with(tree, position if holder is None else holder)


def _level_with(tree: Tree, position: int) -> list[int]:
    top, bottom = tree[position].top, tree[position].bottom
    level = (at for at, widget in enumerate(tree) if top <= widget.center[1] <= bottom)
    return [at for at in level if tree[at].bottom - tree[at].top <= _TALLEST_ROW * tree[0].bottom]


def box_of(tree: Tree, position: int) -> int | None:
    """The first check box or switch of its row."""
    return next((at for at in row_of(tree, position) if tree[at].has(Flag.CHECKABLE)), None)


@lru_cache(maxsize=512)
def scrolls_of(tree: Tree) -> tuple[a.Scroll, ...]:
    """Back and forward, on the largest list that does not fit the screen."""
    ways: dict[int, list[a.Scroll]] = {}
    for kind, position, direction in all_options(tree) if len(tree) else ():
        if kind == a.Scroll.kind and position is not None and _may_list(tree, position):
            ways.setdefault(position, []).insert(0, a.Scroll(a.Target.of(tree, position), direction))  # type: ignore[arg-type]
    largest = max(ways, key=lambda at: (tree[at].is_list, tree[at].bottom - tree[at].top), default=None)
    return () if largest is None else tuple(ways[largest])


def _may_list(tree: Tree, position: int) -> bool:
    """A pager does not, nor does a strip of tabs or chips."""
    widget = tree[position]
    widths = {tree[child].right - tree[child].left for child in tree.children[position]}
    is_pager = widget.cls.endswith("ViewPager") or (
        widget.has(Flag.HORIZONTAL) and widths == {widget.right - widget.left}
    )
    return not is_pager and widget.bottom - widget.top > layout.BAR * tree[0].bottom


def is_at_end(scroll: Step) -> bool:
    """Whether the step moved nothing."""
    before, after = (
        [(timeless(w.text), w.left, w.top) for w in tree or ()] for tree in (scroll.before, scroll.after.tree)
    )
    return before == after


def tally_in(one: Tree, two: Tree) -> Tally | None:
    """From the list with one of our items, and with two."""
    rows = {at for positions in _mentions(two).values() for position in positions for at in row_of(two, position)}
    for position, widget in enumerate(two):
        for place, number in enumerate(_NUMBER.findall(timeless(widget.text))):
            tally = Tally(widget.cls, widget.resource_id, widget.top, place, int(number) - 2)
            is_apart = position not in rows and layout.rows(two)[position] is None
            if is_apart and (earlier := tally.read(one)) and earlier[1] == tally.base + 1:
                return tally
    return None
