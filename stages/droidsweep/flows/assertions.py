"""Writes the assertion that ends the reproducer of a bug that is no crash."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from droidsweep.flows.commands import Expect, Flow, RunRule
from droidsweep.flows.driver import LONGEST_PAUSE_MS
from droidsweep.flows.naming import pattern
from droidsweep.flows.selector import Selector
from droidsweep.flows.variables import literal
from droidsweep.flows.writing import command
from droidsweep.gui.tree import Flag, Tree

_STATE_KEYS = {Flag.CHECKED: "checked", Flag.SELECTED: "selected", Flag.ENABLED: "enabled"}
_SIDES = ("above", "below", "leftOf", "rightOf")


def assert_shown(tree: Tree, position: int, state: int = 0, *, unlike: Tree) -> str | None:
    """An `assertVisible` of the widget that holds on `tree` and fails on `unlike`; None if there is no such one.

    `state` is `Flag.CHECKED`, `SELECTED` or `ENABLED`, if it matters whether the widget has it.
    """
    return _assertion("assertVisible", tree, position, state, unlike)


def assert_hidden(tree: Tree, position: int, state: int = 0, *, unlike: Tree) -> str | None:
    """As `assert_shown`, but an `assertNotVisible` that fails on `tree` and holds on `unlike`."""
    return _assertion("assertNotVisible", tree, position, state, unlike)


def assert_placed(tree: Tree, position: int, *, unlike: Tree) -> str | None:
    """As `assert_shown`, for a widget that `unlike` shows too: by its side of another widget, or by its size."""
    widget = tree[position]
    for plain in itertools.islice(_selectors(tree, position, ()), 1):
        anchors = [Selector(pattern(other.text)) for other in tree if other.text and other != widget]
        beside = (replace(plain, relations=((side, anchor),)) for anchor in anchors for side in _SIDES)
        sized = replace(plain, width=widget.right - widget.left, height=widget.bottom - widget.top)
        for selector in (*beside, sized):
            # An anchor that `unlike` lacks would fail there for another reason.
            has_anchor = all(anchor.find(unlike) is not None for _, anchor in selector.relations)
            if selector.find(tree) == position and selector.find(unlike) is None and has_anchor:
                return command("assertVisible", _keys(selector))
    return None


def assert_count(tree: Tree, position: int, *, is_shown: bool, unlike: Tree) -> str | None:
    """As `assert_shown` or `assert_hidden`, for a widget of whose like `unlike` has fewer."""
    for plain in itertools.islice(_selectors(tree, position, ()), 1):
        if len(plain.matches(tree)) > (fewer := len(plain.matches(unlike))):
            return command("assertVisible" if is_shown else "assertNotVisible", _keys(replace(plain, index=fewer)))
    return None


def assert_excerpt(tree: Tree, excerpt: str, *, is_shown: bool, unlike: Tree) -> str | None:
    """As `assert_shown` or `assert_hidden`, for the part of a long text that starts so."""
    selector = Selector(f".*{pattern(excerpt)}")
    if excerpt.strip() and selector.find(tree) is not None and selector.find(unlike) is None:
        return command("assertVisible" if is_shown else "assertNotVisible", _keys(selector))
    return None


def impatient(flow: Flow) -> Flow:
    """The same flow, but the assertion at its end does not wait. That of a rule waits as little as a rule may."""
    *steps, last = flow.commands
    operation = replace(last.operation, timeout_ms=0) if isinstance(last.operation, Expect) else last.operation
    operation = replace(operation, timeout_ms=LONGEST_PAUSE_MS) if isinstance(operation, RunRule) else operation
    return replace(flow, commands=(*steps, replace(last, operation=operation)))


def _assertion(name: str, tree: Tree, position: int, state: int, unlike: Tree) -> str | None:
    for selector in _selectors(tree, position, ((state, tree[position].has(state)),) if state else ()):
        if selector.find(tree) is not None and selector.find(unlike) is None:
            return command(name, _keys(selector))
    return None


def _selectors(tree: Tree, position: int, states: tuple[tuple[int, bool], ...]) -> Iterator[Selector]:
    widget = tree[position]
    name = pattern(widget.resource_id.rpartition("/")[2]) or None
    text = pattern(widget.text or widget.description) or None
    if name or text:
        yield Selector(text, name, states=states)
    # A bare box or row is told from its like by the words in it, or by those in the row that holds it.
    for holder in [position, *tree.ancestors(position)][:3]:
        if words := tree.label(holder):
            around = Selector(pattern(words))
            if holder == position:
                yield Selector(None, name, states=states, relations=(("containsDescendants", around),))
            else:
                row = Selector(relations=(("containsChild", around),))
                yield Selector(None, name, states=states, child_of=row)
    for holder in list(tree.ancestors(position))[:5]:
        row_id = pattern(tree[holder].resource_id.rpartition("/")[2])
        for inner in tree.subtree(holder):
            if tree[inner].text and inner != position:
                around = Selector(pattern(tree[inner].text))
                if tree[inner].parent == holder:
                    row = Selector(relations=(("containsChild", around),))
                elif row_id:
                    row = Selector(None, row_id, relations=(("containsDescendants", around),))
                else:
                    break
                if name or text:
                    yield Selector(text, name, states=states, child_of=row)
                break
    if states:
        yield Selector(None, name, states=states)


def _keys(selector: Selector) -> dict[str, object]:
    words = {"id": selector.id, "text": selector.text}
    keys: dict[str, object] = {key: literal(value, {}) for key, value in words.items() if value}
    keys |= {_STATE_KEYS[flag]: wanted for flag, wanted in selector.states}
    numbers = {"index": selector.index, "width": selector.width, "height": selector.height}
    keys |= {key: number for key, number in numbers.items() if number is not None}
    for relation, other in selector.relations:
        keys[relation] = (literal(other.text or "", {}),) if relation == "containsDescendants" else _keys(other)
    if selector.child_of:
        keys["childOf"] = _keys(selector.child_of)
    return keys
