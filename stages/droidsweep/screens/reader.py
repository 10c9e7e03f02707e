"""A tree as a person reads it: which page it is, and what each widget says about which item."""

import hashlib
import re
from collections import Counter
from functools import cached_property, lru_cache
from typing import NamedTuple

from droidsweep.gui.actions import LongTap, Tap
from droidsweep.gui.diff import Labelled
from droidsweep.gui.numbers import plain_numbers
from droidsweep.gui.trace import Observation
from droidsweep.gui.tree import Flag, Tree
from droidsweep.screens.inputs import is_ours
from droidsweep.screens.mask import TIME, Mask, timeless
from droidsweep.screens.options import MENU, OPEN_DRAWER, Option, all_options

PRESSABLE = Flag.CLICKABLE | Flag.LONG_CLICKABLE | Flag.CHECKABLE
_LISTS = ("ListView", "GridView", "RecyclerView", "Gallery")
_NOT_LISTS = ("ScrollView", "ViewPager", "Spinner", "NumberPicker")
_BAR = 0.12  # of the height: a title stands above this line
_OVERFLOW = re.compile(r"More options$")
_NAVIGATION = re.compile(r"^tap ImageButton# .*(navigat|drawer)", re.IGNORECASE)
_TALLEST_ROW = 0.6  # of the height
_FEW = 6  # rows
_ALIKE = 0.6  # the share of their controls that two screens of one page have in common
_SETTINGS = re.compile(r"setting|preference|prefs|config|option", re.IGNORECASE)


class Fact(NamedTuple):
    """One widget. `row` is the context of Genie's section 3.5, without which two pictures look alike."""

    cls: str
    id: str
    text: str
    description: str
    state: str  # "checked", "unchecked", "selected" or nothing
    row: str  # the words of the item that holds it

    @property
    def slot(self) -> tuple[str, str]:
        return self.cls, self.id

    @property
    def words(self) -> str:
        return self.text or self.description


class Page(NamedTuple):
    activity: str
    window: str  # "", "drawer", "popup", "foreign", or "gone" if the app is not in front
    title: str
    tabs: tuple[str, ...]  # those that are selected


class Screen:
    def __init__(self, tree: Tree | None, activity: str, mask: Mask) -> None:
        self.tree = tree or Tree(())
        self.activity = activity if tree else ""
        self._mask = mask
        self._rows: dict[int, str] = {}

    def is_comparable(self, other: "Screen") -> bool:
        """Genie's Similar_layout_type (3.3).

        Departure: it compares titles, tabs and controls, since the outer containers of a Compose app never differ.
        """
        if self.page != other.page:
            return False
        if self.controls == other.controls:
            return True
        return len(self.controls & other.controls) >= _ALIKE * max(len(self.controls), len(other.controls)) or (
            bool(self.page.title) and (self.controls <= other.controls or other.controls <= self.controls)
        )

    @cached_property
    def page(self) -> Page:
        tree = self.tree
        if not len(tree):
            return Page("", "gone", "", ())
        if tree.foreign:
            return Page("", "foreign", "", ())
        if tree.floating:
            return Page(self.activity, "popup", "", ())
        if self.drawer is not None:
            return Page(self.activity, "drawer", "", ())
        tabs = [fact.words for p, fact in self.facts.items() if fact.state == "selected" and self._is_tab(p)]
        return Page(self.activity, "", general(self.title), tuple(dict.fromkeys(filter(None, tabs))))

    @cached_property
    def place(self) -> str:
        """Names the page. A dialog or menu is known by what it offers."""
        offered = sorted(self.controls) if self.page.window == "popup" else ()
        return digest(self.page, offered)

    @property
    def is_own(self) -> bool:
        return self.page.window not in ("gone", "foreign")

    @cached_property
    def is_settings(self) -> bool:
        """What is changed here is meant to change how the app behaves."""
        ids = {widget.resource_id for widget in self.tree}
        named = _SETTINGS.search(f"{self.activity.rpartition('.')[2]} {self.page.title}")
        return bool(named) or {"android:id/title", "android:id/summary"} <= ids

    @cached_property
    def drawer(self) -> int | None:
        """The position of the open one."""
        for position, widget in enumerate(self.tree):
            if widget.cls.endswith("DrawerLayout") and len(self.tree.children[position]) > 1:
                return self.tree.children[position][-1]
        return None

    @cached_property
    def controls(self) -> frozenset[tuple[str, str, str]]:
        """What the page offers whatever data it shows. A menu offers its rows."""
        found = set()
        for position, widget in enumerate(self.tree):
            if self._hidden[position] or (self.items[position] is not None and not self.tree.floating):
                continue
            if self._is_choice(position):
                continue
            if widget.has(PRESSABLE | Flag.EDITABLE):
                label = "" if widget.resource_id and not self.tree.floating else general(self.tree.label(position))
                found.add((widget.short_class, widget.short_id, label))
        return frozenset(found)

    @cached_property
    def facts(self) -> dict[int, Fact]:
        """By position. A container that says nothing has none."""
        facts = {}
        for position, widget in enumerate(self.tree):
            says = widget.text or widget.description or widget.has(Flag.CHECKABLE | Flag.EDITABLE)
            is_picture = "Image" in widget.cls or self._is_chosen(position)
            if (says or is_picture) and not self._hidden[position]:
                facts[position] = Fact(*self._said(position), self.row_of(position))
        return facts

    @cached_property
    def counts(self) -> Counter[Fact]:
        return Counter(self.facts.values())

    @cached_property
    def options(self) -> dict[str, list[Option]]:
        """What can be done here, by event."""
        found: dict[str, list[Option]] = {}
        for option in all_options(self.tree) if len(self.tree) else ():
            if option.position is None or self._is_offered(option.kind, option.position):
                found.setdefault(self.event(option), []).append(option)
        for shortcut, button in (MENU, _OVERFLOW), (OPEN_DRAWER, _NAVIGATION):
            if any(map(button.search, found)):
                found.pop(self.event(shortcut), None)  # a user would take the button
        return found

    def _is_offered(self, kind: str, position: int) -> bool:
        is_beside_drawer = self.drawer is not None and position not in self.tree.subtree(self.drawer)
        return not is_beside_drawer and not (kind == LongTap.kind and self._has_tooltip(position))

    def _has_tooltip(self, position: int) -> bool:
        """A long press on a button in the bar only shows its name."""
        widget = self.tree[position]
        return widget.bottom <= _BAR * self.tree[0].bottom * 1.3 and self.items[position] is None

    def event(self, option: Option) -> str:
        """Names an option whichever row it is aimed at, and whatever is typed."""
        kind, position, argument = option
        if position is None:
            return f"{kind} {argument}".strip()
        if kind in (Tap.kind, LongTap.kind):
            position = self._receiver(position)
        widget = self.tree[position]
        label = (
            ""
            if argument or self.is_data(position) or self._is_choice(position)
            else general(self.label(position))[:40]
        )
        return " ".join(filter(None, (kind, argument, f"{widget.short_class}#{widget.short_id}", label)))

    def _is_choice(self, position: int) -> bool:
        """One of many values that a dialog lists."""
        item = self.items[position]
        if item is None or not self.tree.floating or len(self.tree.children[self.tree[item].parent]) <= _FEW:
            return False
        return self.tree[item].short_id == "text1" or self.tree[item].has(Flag.CHECKABLE)

    def _receiver(self, position: int) -> int:
        """A flow may aim at the words inside the widget that takes the touch."""
        holders = (position, *self.tree.ancestors(position))
        return next((holder for holder in holders if holder in self._touchable), position)

    @cached_property
    def _touchable(self) -> set[int | None]:
        return {option.position for option in all_options(self.tree) if option.kind in (Tap.kind, LongTap.kind)}

    def is_data(self, position: int) -> bool:
        """It is part of one of the user's items. The rows of a menu, a drawer or the settings are commands."""
        return self.items[position] is not None and self.page.window == "" and not self.is_settings

    @cached_property
    def data(self) -> frozenset[Fact]:
        """What it says of the user's items."""
        return frozenset(fact for position, fact in self.facts.items() if self.is_data(position))

    @cached_property
    def rows(self) -> frozenset[str]:
        return frozenset(fact.row for fact in self.counts if fact.row)

    @cached_property
    def labelled(self) -> Labelled:
        labels = [self.facts.get(p) or (widget.cls, widget.resource_id) for p, widget in enumerate(self.tree)]
        return Labelled(labels, [widget.parent for widget in self.tree])

    @cached_property
    def items(self) -> list[int | None]:
        """For each position, the outermost row of a list that holds it."""
        tree = self.tree
        items: list[int | None] = [None] * len(tree)
        for position, widget in enumerate(tree):
            if widget.parent >= 0:
                outer = items[widget.parent]
                items[position] = position if outer is None and self._is_row(position) else outer
        return items

    def row_of(self, position: int) -> str:
        """The first words of the nearest part of its row that has any. Nothing outside a list."""
        if (item := self.items[position]) is None:
            return ""
        if position not in self._rows:
            self._rows[position] = self._words_around(position, item)
        return self._rows[position]

    def _words_around(self, position: int, item: int) -> str:
        for holder in (position, *self.tree.ancestors(position)):
            worded = [inner for inner in self.tree.subtree(holder) if self._name(inner)]
            if worded and (worded != [position] or holder == item):
                return self._name(worded[0])
            if holder == item:
                break
        return ""

    def position_of(self, fact: Fact) -> int | None:
        return next((position for position, other in self.facts.items() if other == fact), None)

    def label(self, position: int) -> str:
        """As `Tree.label`, with nothing that changes by itself."""
        for inner in self.tree.subtree(position):
            widget = self.tree[inner]
            words = (widget.hint if widget.has(Flag.EDITABLE) else widget.text) or widget.description
            if words and (not self._hidden[inner] or widget.short_id.startswith("snackbar_")):
                return timeless(words)
        return ""

    def _said(self, position: int) -> tuple[str, str, str, str, str]:
        widget = self.tree[position]
        if widget.has(Flag.CHECKABLE):
            state = "checked" if widget.has(Flag.CHECKED) else "unchecked"
        else:
            # A menu that a key opened selects its first row.
            state = "selected" if widget.has(Flag.SELECTED) and not self.tree.floating else ""
        return widget.short_class, widget.short_id, _as_read(widget.text), _as_read(widget.description), state

    def _name(self, position: int) -> str:
        text = _as_read(self.tree[position].text)
        return "" if self._hidden[position] or TIME in text else text

    @cached_property
    def _hidden(self) -> list[bool]:
        hidden = [self._mask.hides(self.activity, self.tree, position) for position in range(len(self.tree))]
        if self.drawer is not None:
            behind = self.tree.subtree(self.tree.children[self.tree[self.drawer].parent][0])
            hidden[behind.start : behind.stop] = [True] * len(behind)
        return hidden

    def _is_row(self, position: int) -> bool:
        tree, widget = self.tree, self.tree[position]
        parent = tree[widget.parent]
        if widget.bottom - widget.top > _TALLEST_ROW * tree[0].bottom:
            return False  # a page of a pager
        if parent.cls.endswith(_NOT_LISTS) or (widget.parent > 0 and tree[parent.parent].cls.endswith("ViewPager")):
            return parent.cls.endswith(_LISTS)
        if parent.cls.endswith(_LISTS) or parent.has(Flag.SCROLLABLE):
            return True
        # A list that the app lays out itself: pressable containers with one id, or each with several things to say.
        twins = [p for p in tree.children[widget.parent] if tree[p][1:3] == widget[1:3] and tree[p].has(PRESSABLE)]
        is_rich = widget.resource_id or sum(bool(tree[p].text) for p in tree.subtree(position)) > 1
        return position in twins and len(twins) > 1 and bool(is_rich) and not self._is_tab(position)

    def _is_tab(self, position: int) -> bool:
        """It stands in a low row of look-alikes that spans the screen."""
        tree = self.tree
        for holder in (position, *tree.ancestors(position))[:4]:
            siblings = [tree[p] for p in tree.children[tree[holder].parent]] if holder else []
            if len(siblings) > 1 and len({(s.cls, s.top, s.bottom) for s in siblings}) == 1:
                is_wide = siblings[-1].right - siblings[0].left > tree[0].right // 2
                return is_wide and siblings[0].bottom - siblings[0].top < tree[0].bottom * _BAR
        return False

    def _is_chosen(self, position: int) -> bool:
        """It is selected, and not just because its parent is."""
        tree = self.tree
        inherits = position > 0 and tree[tree[position].parent].has(Flag.SELECTED)
        return tree[position].has(Flag.SELECTED) and not inherits and not tree.floating

    @cached_property
    def title(self) -> str:
        for position, fact in self.facts.items():
            widget, root = self.tree[position], self.tree[0]
            line = root.top + _BAR * (root.bottom - root.top)
            if fact.text and widget.bottom <= line and self.items[position] is None:
                if widget.has(PRESSABLE | Flag.EDITABLE):
                    continue
                return widget.text
        return ""


class Reader:
    """Reads each tree once."""

    def __init__(self, mask: Mask | None = None) -> None:
        self.mask = mask or Mask()
        self._read = lru_cache(maxsize=20_000)(lambda tree, activity: Screen(tree, activity, self.mask))

    def __call__(self, observation: Observation) -> Screen:
        return self._read(observation.tree, observation.activity or "")


def digest(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(errors="replace"), digest_size=6).hexdigest()


@lru_cache(maxsize=50_000)
def general(words: str) -> str:
    """Without what is data: numbers, and the text that was typed from here."""
    return "*" if is_ours(words) else re.sub(r"\d+", "#", timeless(words))


def _as_read(text: str) -> str:
    return plain_numbers(timeless(text))
