"""Compares two screens that are one page: what each widget says, which came or went, their order and their layout."""

import itertools
import re
from collections.abc import Iterator

from droidsweep.apk.app import App
from droidsweep.apk.resources import string_names
from droidsweep.gui.numbers import plain_numbers
from droidsweep.gui.tree import Flag, Widget
from droidsweep.gui.wording import short_name
from droidsweep.screens.layout import PRESSABLE, holds_data
from droidsweep.screens.text import TYPED, is_typed
from droidsweep.techniques.diff.changes import Builds, Change, Kind
from droidsweep.techniques.diff.matching import Item, Matching, Shown, matching
from droidsweep.techniques.diff.values import figures, is_other_time, is_release_stamp, speaks_of_the_build

_STATE_WORDS = {
    Flag.CHECKED: ("unchecked", "checked"),
    Flag.SELECTED: ("not selected", "selected"),
    Flag.ENABLED: ("disabled", "enabled"),
}


def changes_on_page(builds: Builds, old: Shown, new: Shown, *, is_first: bool) -> list[Change]:
    """The likeliest regression first. On a build's first screen no list has been scrolled."""
    if old is new or old.window in ("gone", "foreign"):
        return []
    page = _PageDiff(builds, matching(old, new))
    found = [*page.of_pairs(), *page.unmatched(is_first), *page.order(), *page.layout()]
    return sorted(found, key=lambda change: change.what.rank)


class _PageDiff:
    def __init__(self, builds: Builds, matched: Matching) -> None:
        self._builds, self._matched = builds, matched
        self._old, self._new = matched.old, matched.new
        self._has_moved = any(
            self._old.tree[a.position][-4:] != self._new.tree[b.position][-4:] for a, b in matched.pairs
        )

    def of_pairs(self) -> Iterator[Change]:
        for old, new in self._matched.pairs:
            if old.text != new.text and (what := self._of_texts(old, new)):
                yield self._change(what, old, new)
            elif is_other_time(self._old.text_of(old), self._new.text_of(new)):
                if not is_release_stamp(self._apps, (self._old, self._new), (old, new)):
                    yield self._change(Kind.VALUE, old, new)
            elif old.label.casefold() != new.label.casefold() and old.text == new.text:  # a field's hint
                yield self._change(Kind.WORDING, old._replace(text=old.label), new._replace(text=new.label))
            for flag, words in _STATE_WORDS.items():
                if (old.state ^ new.state) & flag and (old.row == new.row or self._is_data(self._old, old)):
                    was, now = (words[bool(item.state & flag)] for item in (old, new))
                    yield self._change(Kind.STATE, old, new)._replace(state=flag, old=was, new=now)

    def unmatched(self, is_first: bool) -> Iterator[Change]:
        for side, screen, items in (0, self._old, self._matched.gone), (1, self._new, self._matched.added):
            for item in items:
                sides = (None, item) if side else (item, None)
                if (edge := self._edge_of(side, item)) and not (is_first and edge == "start"):
                    yield from [self._change(Kind.SCROLLED, *sides)] if edge == "start" and not side else []
                elif self._is_data(screen, item):
                    yield self._change(Kind.EXTRA if side else Kind.LOST, *sides)
                elif self._goes_with_its_row(side, item):
                    continue
                elif not (speaks_of_the_build(f"{item.id} {item.text}") and re.search(r"\d", item.text)):
                    gone = Kind.ACTION_GONE if _can_act_on(screen, item.position) else Kind.GONE
                    yield self._change(Kind.ADDED if side else gone, *sides)

    def order(self) -> Iterator[Change]:
        """The first two rows of a list, or entries of a menu, that have changed places."""
        old, new = self._old, self._new
        rows = [(a, b) for a, b in self._matched.pairs if a.text and a.text == b.text and _is_first_in_row(old, a)]
        unique = [pair for pair in rows if sum(item.text == pair[0].text for item in old.items) == 1]
        for (a, b), (next_a, next_b) in itertools.pairwise(unique):
            if next_b.position < b.position and _scroller(old, a.position) == _scroller(old, next_a.position):
                what = Kind.SORTING if self._is_data(old, a) else Kind.ORDER
                found = self._change(what, a, b)._replace(key=f"{what} {short_name(new.activity)} {a.id or a.cls}")
                yield found._replace(old=f"{a.text}, {next_a.text}", new=f"{next_a.text}, {a.text}")
                return

    def layout(self) -> Iterator[Change]:
        """Words that are now cut to less than half, or lie over other words."""
        old, new = self._old.tree, self._new.tree
        worded = [(a, b) for a, b in self._matched.pairs if old[a.position].text and a.text == b.text]
        for a, b in worded if self._has_moved else ():
            was, now = old[a.position], new[b.position]
            if _is_clipped(was, now, new[now.parent]) and not _can_scroll(self._new):
                yield self._change(Kind.LAYOUT, a, b)._replace(new=f"{b.text} (cut off)")
            for other_a, other_b in worded:
                is_new = a != other_a and was[-4:] != now[-4:] and not _overlap(was, old[other_a.position])
                if is_new and _overlap(now, new[other_b.position]) and not self._is_in_scroller(b, other_b):
                    yield self._change(Kind.LAYOUT, a, b)._replace(new=f"{b.text} (over {other_b.text})")
                    break

    def _is_in_scroller(self, *items: Item) -> bool:
        """A list passes under bars and floating buttons."""
        return len({_scroller(self._new, item.position) for item in items}) > 1

    def _of_texts(self, old: Item, new: Item) -> Kind | None:
        typed = self._is_typed(self._old, old) or self._is_typed(self._new, new)
        if old.text.casefold() == new.text.casefold() and not typed:
            return None
        if is_release_stamp(self._apps, (self._old, self._new), (old, new)):
            return None
        if plain_numbers(old.text) == plain_numbers(new.text):
            return Kind.WORDING
        if typed or self._new.tree[new.position].has(Flag.EDITABLE):
            return Kind.VALUE if new.text else Kind.LOST
        known = [[text.casefold() in string_names(app.apks) for text in (old.text, new.text)] for app in self._apps]
        if known[0] != known[1]:  # a string of the resources was edited, added or removed
            return Kind.WORDING
        has_other_numbers = figures(old.text) != figures(new.text)
        is_other_string = all(known[0]) or not (old.text and new.text)
        return Kind.VALUE if has_other_numbers or is_other_string or self._is_data(self._old, old) else Kind.WORDING

    @property
    def _apps(self) -> tuple[App, App]:
        return self._builds.old, self._builds.new

    def _edge_of(self, side: int, item: Item) -> str | None:
        """Which end of a list it stands at, if the other build may only have it out of sight."""
        screen, other = (self._new, self._old) if side else (self._old, self._new)
        if not self._has_moved or (holder := _scroller(screen, item.position)) is None:
            return None
        # The same list must scroll there; or, if that is out of sight, something else.
        name = screen.tree[holder].resource_id
        same = [widget for widget in other.tree if name and widget.resource_id == name]
        if not (any(widget.has(Flag.SCROLLABLE) for widget in same) if same else _can_scroll(other)):
            return None
        inside = [
            pair[side].position for pair in self._matched.pairs if pair[side].position in screen.tree.subtree(holder)
        ]
        row = screen.screen.items[item.position]
        own = screen.tree.subtree(item.position if row is None else row)  # a row at the edge is cut
        return "end" if max(inside, default=-1) < own.stop else "start" if min(inside) >= own.start else None

    def _goes_with_its_row(self, side: int, item: Item) -> bool:
        """A picture or box in a row that only one build has. In a list with words, those speak for the row."""
        screen = self._new if side else self._old
        if item.text or not screen.is_data(item.position):
            return False
        row = screen.tree.subtree(screen.screen.items[item.position] or 0)
        has_words = any(other.text and screen.is_data(other.position) for other in screen.items)
        return has_words and not any(pair[side].position in row for pair in self._matched.pairs)

    def _is_typed(self, screen: Shown, item: Item) -> bool:
        return is_typed(screen.tree, screen.tree[item.position].text)

    def _is_data(self, screen: Shown, item: Item) -> bool:
        """Typed text, or words in a row of the user's that are not the app's own."""
        is_own = screen.tree[item.position].label in screen.tree.names
        return self._is_typed(screen, item) or (screen.is_data(item.position) and bool(item.text) and not is_own)

    def _change(self, what: Kind, old: Item | None, new: Item | None) -> Change:
        screen, item = (self._old, old) if old else (self._new, new)
        assert item is not None
        widget, activity = item.id or item.cls, short_name(self._new.activity)
        if what is Kind.WORDING and old and new:
            key = f"{_without_data(self._old, old.text)} → {_without_data(self._new, new.text)}"
        elif what in (Kind.GONE, Kind.ADDED, Kind.ACTION_GONE):
            key = f"{widget} {_without_data(screen, item.label)}"
        elif screen.is_data(item.position) or self._is_typed(screen, item) or what is Kind.SCROLLED:
            key = f"{activity} {widget}"
        else:
            name = item.row or (item.label if what is Kind.STATE or not item.id else "")
            key = f"{activity} {widget} {_without_data(screen, name)}"
        is_of_input = any(self._is_typed(side, own) for side, own in ((self._old, old), (self._new, new)) if own)
        is_field = screen.tree[item.position].has(Flag.EDITABLE)
        is_kept = is_field or (screen.is_data(item.position) and what in (Kind.LOST, Kind.VALUE))
        found = Change(what, f"{what} {key}", self._new.activity, widget, "", "")
        found = found._replace(is_of_input=is_of_input, alters_data=is_of_input and is_kept and what.is_of_data)
        if old:
            found = found._replace(old=self._old.text_of(old) or ("" if new else old.label), old_position=old.position)
        if new:
            found = found._replace(new=self._new.text_of(new) or ("" if old else new.label), new_position=new.position)
        return found


def _without_data(screen: Shown, text: str) -> str:
    return TYPED if is_typed(screen.tree, text) else re.sub(r"\d+", "#", text)


def _can_act_on(screen: Shown, position: int) -> bool:
    """It takes input, or it is the name of a row or button that does."""
    tree = screen.tree
    if tree[position].has(PRESSABLE | Flag.EDITABLE):
        return True
    holders = (p for p in tree.ancestors(position) if tree[p].has(PRESSABLE) or tree[tree[p].parent].is_adapter_view)
    holder = next(holders, None)
    return holder is not None and bool(tree[position].label) and tree.label(holder) == tree[position].label


def _is_first_in_row(screen: Shown, item: Item) -> bool:
    row = screen.screen.items[item.position] if item.position < len(screen.screen.tree) else None
    return row is not None and screen.tree.label(row) == screen.tree[item.position].label


def _scroller(screen: Shown, position: int) -> int | None:
    holders = screen.tree.ancestors(position)
    return next((p for p in holders if holds_data(screen.tree[p]) or screen.tree[p].cls.endswith("ScrollView")), None)


def _can_scroll(screen: Shown) -> bool:
    return any(widget.has(Flag.SCROLLABLE) and not widget.cls.endswith("Spinner") for widget in screen.tree)


def _is_clipped(was: Widget, now: Widget, parent: Widget) -> bool:
    """It has lost half its width or height, and ends where its parent does."""
    is_narrow = 2 * (now.right - now.left) < was.right - was.left and now.right >= parent.right
    is_low = 2 * (now.bottom - now.top) < was.bottom - was.top and now.bottom >= parent.bottom
    return is_narrow or is_low


def _overlap(one: Widget, other: Widget) -> bool:
    """By a third of the smaller one."""
    width = min(one.right, other.right) - max(one.left, other.left)
    height = min(one.bottom, other.bottom) - max(one.top, other.top)
    smaller = min((each.right - each.left) * (each.bottom - each.top) for each in (one, other))
    return width > 0 and height > 0 and 3 * width * height > smaller
