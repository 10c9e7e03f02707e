"""A screen as Genie and Odin read it: its page, its events, and what each widget says about which item."""

import re
from collections import Counter
from functools import cached_property, lru_cache
from typing import NamedTuple

from droidsweep.gui.actions import LongTap, Tap
from droidsweep.gui.diff import Labelled
from droidsweep.gui.numbers import plain_numbers
from droidsweep.gui.trace import Observation
from droidsweep.gui.tree import Flag, Tree
from droidsweep.screens import layout
from droidsweep.screens.layout import PRESSABLE
from droidsweep.screens.mask import TIME, Mask, timeless
from droidsweep.screens.options import MENU, OPEN_DRAWER, Option, all_options
from droidsweep.screens.purpose import Purpose, is_settings, purpose_of
from droidsweep.screens.text import digest, without_data

_HASH = re.compile(r"(?<=\w@)[0-9a-f]{5,8}\b(?!\.\w)")  # as `Object.toString` ends; no two runs have the same
_FEW = 6  # rows
_ALIKE = 0.6  # the share of their controls that two screens of one page have in common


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

    def general(self, label: str) -> str:
        """One of its labels without times, numbers and typed text."""
        return without_data(self.tree, timeless(label))

    def purpose(self, position: int | None) -> int:
        if position is None:
            return 0
        return purpose_of(self.tree, position, is_data=self.items[position] == position and not self.page.window)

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
        tabs = [fact.words for p, fact in self.facts.items() if fact.state == "selected" and layout.is_tab(tree, p)]
        return Page(self.activity, "", self.general(self.title), tuple(dict.fromkeys(filter(None, tabs))))

    @cached_property
    def place(self) -> str:
        """An id for the page. That of a dialog or menu also covers its controls."""
        offered = sorted(self.controls) if self.page.window == "popup" else ()
        return digest(self.page, offered)

    @property
    def is_own(self) -> bool:
        return self.page.window not in ("gone", "foreign")

    @property
    def is_menu(self) -> bool:
        """A window with no button, which holds nothing of its own."""
        return bool(self.page.window) and not any(widget.cls.endswith("Button") for widget in self.tree)

    @cached_property
    def is_settings(self) -> bool:
        return is_settings(self.tree, self.activity, "" if self.page.window else self.title)

    @cached_property
    def drawer(self) -> int | None:
        """The position of the open one."""
        return layout.open_drawer(self.tree)

    @cached_property
    def controls(self) -> frozenset[tuple[str, str, str]]:
        """The widgets that can be acted on, without the rows of a list. The rows of a menu do count."""
        found = set()
        for position, widget in enumerate(self.tree):
            if self._hidden[position] or (self.items[position] is not None and not self.tree.floating):
                continue
            if self._is_choice(position):
                continue
            if widget.has(PRESSABLE | Flag.EDITABLE):
                label = "" if widget.resource_id and not self.tree.floating else self.general(self.tree.label(position))
                found.add((widget.short_class, widget.short_id, label))
        return frozenset(found)

    @cached_property
    def facts(self) -> dict[int, Fact]:
        """By position, for each widget that has words, a state or a picture."""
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
        taps = (o.position for options in found.values() for o in options if o.kind == Tap.kind)
        buttons = {self.purpose(at) for at in taps if at is not None and self.items[at] is None}
        for shortcut, purpose in (MENU, Purpose.OVERFLOW), (OPEN_DRAWER, Purpose.NAVIGATION):
            if any(button & purpose for button in buttons):
                found.pop(self.event(shortcut), None)  # a user would take the button
        return found

    def _is_offered(self, kind: str, position: int) -> bool:
        is_beside_drawer = self.drawer is not None and position not in self.tree.subtree(self.drawer)
        return not is_beside_drawer and not (kind == LongTap.kind and self._has_tooltip(position))

    def _has_tooltip(self, position: int) -> bool:
        """A long press on a button in the bar only shows its name."""
        widget = self.tree[position]
        return widget.bottom <= layout.BAR * self.tree[0].bottom * 1.3 and self.items[position] is None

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
            else self.general(self.label(position))[:40]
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
        return next((at for at in (position, *self.tree.ancestors(position)) if at in self._touchable), position)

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
        return layout.rows(self.tree)

    def row_of(self, position: int) -> str:
        """The first words of the nearest part of its row that has any. Nothing outside a list."""
        if (item := self.items[position]) is None:
            return ""
        if position not in self._rows:
            self._rows[position] = self._words_around(position, item)
        return self._rows[position]

    def _words_around(self, position: int, item: int) -> str:
        for part in (position, *self.tree.ancestors(position)):
            worded = [inner for inner in self.tree.subtree(part) if self._name(inner)]
            if worded and (worded != [position] or part == item):
                return self._name(worded[0])
            if part == item:
                break
        return ""

    def position_of(self, fact: Fact) -> int | None:
        return next((position for position, other in self.facts.items() if other == fact), None)

    def label(self, position: int) -> str:
        """As `Tree.label`, with nothing that changes by itself."""
        for inner in self.tree.subtree(position):
            widget = self.tree[inner]
            if widget.label and (not self._hidden[inner] or widget.short_id.startswith("snackbar_")):
                return timeless(widget.label)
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
            behind = range(self.tree[self.drawer].parent + 1, self.drawer)
            hidden[behind.start : behind.stop] = [True] * len(behind)
        return hidden

    def _is_chosen(self, position: int) -> bool:
        """It is selected, and not just because its parent is."""
        tree = self.tree
        inherits = position > 0 and tree[tree[position].parent].has(Flag.SELECTED)
        return tree[position].has(Flag.SELECTED) and not inherits and not tree.floating

    @cached_property
    def title(self) -> str:
        for position, fact in self.facts.items():
            widget, is_in_bar = self.tree[position], layout.is_in_app_bar(self.tree, position)
            if fact.text and is_in_bar and self.items[position] is None and not widget.has(PRESSABLE | Flag.EDITABLE):
                return widget.text
        return ""


class Reader:
    """Reads each tree once."""

    def __init__(self, mask: Mask | None = None) -> None:
        self.mask = mask or Mask()
        self._read = lru_cache(maxsize=20_000)(lambda tree, activity: Screen(tree, activity, self.mask))

    def __call__(self, observation: Observation) -> Screen:
        return self._read(observation.tree, observation.activity or "")


def _as_read(text: str) -> str:
    return plain_numbers(timeless(_HASH.sub("", text)))
