"""Puts a change into words, and into an assertion that holds on the old build and fails on the new."""

import os
from collections.abc import Iterator, Sequence

from droidsweep.flows.assertions import assert_count, assert_excerpt, assert_hidden, assert_placed, assert_shown
from droidsweep.gui.actions import Reset, Upgrade
from droidsweep.gui.trace import Step
from droidsweep.gui.wording import quoted, sentence, short_name
from droidsweep.techniques.diff import requests
from droidsweep.techniques.diff.changes import Change, Kind
from droidsweep.techniques.diff.code import CodeChange
from droidsweep.techniques.diff.matching import Shown

_MOST_METHODS = 8
_CONTEXT = 15  # characters before the place where two long texts part


def title_of(changes: Sequence[Change], steps: Sequence[Step], new: Shown) -> str:
    """`steps` are those of the new build."""
    where = steps[-2].after.activity if steps[1:] else None
    cause = sentence(steps[-1]) + (f" in {short_name(where)}" if where else "")
    if isinstance(steps[-1].action, Reset | Upgrade):
        cause = "At launch"
    if any(isinstance(step.action, Upgrade) for step in steps):
        cause = f"After an upgrade, {cause[0].lower()}{cause[1:]}"
    more = f", and {len(changes) - 1} more change{'s' * bool(changes[2:])}" if changes[1:] else ""
    return f"{cause}: {described(changes[0], new)}{more}"


def described(change: Change, new: Shown) -> str:
    thing = "the toast " if change.widget == "toast" else ""
    old_words, new_words = (f"{thing}{quoted(text)}" if text else f"#{change.widget}" for text in _excerpts(change))
    match change.what:
        case Kind.REQUEST:
            return requests.in_words(change)
        case Kind.DEAD:
            return f"nothing happens, where it used to show {change.old}"
        case Kind.SCREEN | Kind.NEW_SCREEN:
            return f"it shows {change.new} instead of {change.old}"
        case Kind.STATE if change.new_position is not None:
            holders = (change.new_position, *new.tree.ancestors(change.new_position))
            label = next(filter(None, map(new.tree.label, holders)), "")
            return f"{quoted(label) if label else f'#{change.widget}'} is {change.new} instead of {change.old}"
        case Kind.SORTING | Kind.ORDER:
            return f"the order is {new_words} instead of {old_words}"
        case Kind.LAYOUT:
            return f"it shows {new_words}"
        case Kind.SCROLLED:
            return f"the list is scrolled past {old_words}"
        case _ if change.new_position is None or (change.old and not change.new):
            return f"{old_words} is gone"
        case _ if change.old_position is None or not change.old:
            return f"{new_words} is {'shown, and was not' if change.what.is_major else 'new'}"
    return f"it shows {new_words} instead of {old_words}"


def explanation_of(old_version: str, methods: Sequence[CodeChange]) -> str:
    """`methods` are the changed ones that the steps ran, in that order."""
    names = list(dict.fromkeys(short_name(method.source_name, 2) for method in reversed(methods)))
    more = f", and {len(names) - _MOST_METHODS} more" if names[_MOST_METHODS:] else ""
    ran = f" Its steps ran changed code, the latest first: {', '.join(names[:_MOST_METHODS])}{more}." if names else ""
    return f"Compared with version {old_version}.{ran}"


def assertion_of(changes: Sequence[Change], old: Shown, new: Shown) -> str | None:
    return next((found for change in changes for found in _assertions(change, old, new) if found), None)


def _assertions(change: Change, old: Shown, new: Shown) -> Iterator[str | None]:
    if change.what is Kind.REQUEST:
        yield requests.assertion(change)
    elif change.what.is_page:
        # Words with no digits are the likeliest to last.
        for screen, unlike, write in (old, new, assert_shown), (new, old, assert_hidden):
            for item in sorted(
                screen.items, key=lambda item: (not item.text, not item.text.replace(" ", "").isalpha())
            ):
                yield write(screen.tree, item.position, unlike=unlike.tree)
    elif (change.what.is_order or change.what is Kind.LAYOUT) and change.old_position is not None:
        yield assert_placed(old.tree, change.old_position, unlike=new.tree)
    else:
        sides = [(old, change.old_position, new, True), (new, change.new_position, old, False)]
        present = [(screen.tree, at, other.tree, is_old) for screen, at, other, is_old in sides if at is not None]
        for tree, at, other, is_old in present:
            yield (assert_shown if is_old else assert_hidden)(tree, at, change.state, unlike=other)
        for (tree, at, other, is_old), excerpt in zip(present, _excerpts(change), strict=False):
            yield assert_excerpt(tree, excerpt.removeprefix("…"), is_shown=is_old, unlike=other)
            yield assert_count(tree, at, is_shown=is_old, unlike=other)


def _excerpts(change: Change) -> tuple[str, str]:
    """Both texts, without most of a long start that they share."""
    cut = len(os.path.commonprefix([change.old, change.new])) - _CONTEXT  # noqa: RUF071  these are no paths
    return (f"…{change.old[cut:]}", f"…{change.new[cut:]}") if cut > _CONTEXT else (change.old, change.new)
