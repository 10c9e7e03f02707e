"""Writes the assertion that ends the reproducer of a bug that is no crash."""

from collections.abc import Iterator

from droidsweep.gui.tree import Flag, Tree
from droidsweep.replay.flow.naming import pattern
from droidsweep.replay.flow.selector import Selector
from droidsweep.replay.flow.variables import literal
from droidsweep.replay.flow.writing import command

_STATE_KEYS = {Flag.CHECKED: "checked", Flag.SELECTED: "selected"}


def assert_shown(tree: Tree, position: int, state: int = 0, *, unlike: Tree) -> str | None:
    """An `assertVisible` of the widget that holds on `tree` and fails on `unlike`; None if there is no such one.

    `state` is `Flag.CHECKED` or `Flag.SELECTED`, if it matters whether the widget has it.
    """
    for selector in _selectors(tree, position, ((state, tree[position].has(state)),) if state else ()):
        if selector.find(tree) is not None and selector.find(unlike) is None:
            return command("assertVisible", _keys(selector))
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
    if states:
        yield Selector(None, name, states=states)


def _keys(selector: Selector) -> dict[str, object]:
    words = {"id": selector.id, "text": selector.text}
    keys: dict[str, object] = {key: literal(value, {}) for key, value in words.items() if value}
    keys |= {_STATE_KEYS[flag]: wanted for flag, wanted in selector.states}
    for relation, other in selector.relations:
        keys[relation] = (literal(other.text or "", {}),) if relation == "containsDescendants" else _keys(other)
    if selector.child_of:
        keys["childOf"] = _keys(selector.child_of)
    return keys
