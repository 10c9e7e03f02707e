"""Chooses the simplest selector that names one widget of a recorded tree."""

import re
from collections.abc import Iterator, Mapping

from droidsweep.flows.selector import Selector, in_reading_order
from droidsweep.flows.variables import mask
from droidsweep.gui.tree import Flag, Tree

_MAX_TEXT = 60
_TAKES_TOUCHES = Flag.CLICKABLE | Flag.LONG_CLICKABLE

Keys = dict[str, str | int | bool]


def name_widget(tree: Tree, position: int, secrets: Mapping[str, str], *, by_content: bool) -> Keys:
    """The keys of a selector for the widget; empty if it has no name. `by_content` allows a text inside it."""
    disabled = not tree[position].has(Flag.ENABLED)
    states = ((Flag.ENABLED, False),) if disabled else ()
    options = []
    for meant in (position, *(_inner_text(tree, position) if by_content else ())):
        for text, name in _descriptions(tree, meant, secrets):
            matches = Selector(text, name, states=states).matches(tree)
            keys: Keys = {key: value for key, value in (("id", name), ("text", text)) if value is not None}
            if disabled:
                keys["enabled"] = False
            if matches == [meant]:
                return keys
            if meant in matches:
                options.append((len(matches), keys | {"index": in_reading_order(tree, matches).index(meant)}))
    return min(options, key=lambda option: option[0])[1] if options else {}


def _descriptions(tree: Tree, position: int, secrets: Mapping[str, str]) -> Iterator[tuple[str | None, str | None]]:
    """Patterns for text and id, the most readable first. Text with digits is likely a date or a count: an id lasts."""
    widget = tree[position]
    words = (widget.hint if widget.has(Flag.EDITABLE) else widget.text) or widget.description
    text = pattern(words) if words.strip() and mask(words, secrets) == words else None
    name = pattern(widget.resource_id.rpartition("/")[2]) if widget.resource_id else None
    if text and len(words) <= _MAX_TEXT and not re.search(r"\d", words):
        yield text, None
    if name:
        yield None, name
    if text:
        yield text, None
    if text and name:
        yield text, name


def _inner_text(tree: Tree, position: int) -> list[int]:
    """The first widget inside it that has words and keeps no touch for itself."""
    taken: set[int] = set()
    for inner in tree.subtree(position)[1:]:
        widget = tree[inner]
        if widget.has(_TAKES_TOUCHES) or widget.parent in taken:
            taken.add(inner)
        elif widget.text or widget.description:
            return [inner]
    return []


def pattern(text: str) -> str:
    escaped = re.sub(r"[\\^$.|?*+()\[\]{}]", r"\\\g<0>", text[:_MAX_TEXT])
    return escaped + (".*" if len(text) > _MAX_TEXT else "")
