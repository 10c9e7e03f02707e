"""What a screen holds that a user could have put there: text, checks and selections."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from droidsweep.gui.tree import Flag, Tree
from droidsweep.screens.inputs import field_label
from droidsweep.screens.layout import holds_data

Kind = Literal["text", "check", "selection"]


class Name(NamedTuple):
    """Finds the widget again after its activity is made anew, wherever it then stands."""

    kind: Kind
    cls: str
    resource_id: str
    label: str  # empty if the id is enough


class Value(NamedTuple):
    position: int
    held: str  # empty for no text, no check and no selection
    in_list: bool


@lru_cache(maxsize=1024)
def values(tree: Tree) -> dict[Name, Value]:
    """Widgets that share a name are left out, as nothing says which is which."""
    ids = Counter(widget.resource_id for widget in tree)
    found = []
    for position, kind, held in _held(tree):
        widget = tree[position]
        in_list = any(holds_data(tree[above]) for above in tree.ancestors(position))
        has_own_id = widget.resource_id and ids[widget.resource_id] == 1 and not in_list
        label = "" if has_own_id else name_in_words(tree, position)
        found.append((Name(kind, widget.cls, widget.resource_id, label), Value(position, held, in_list)))
    counts = Counter(name for name, _ in found)
    return {name: value for name, value in found if counts[name] == 1}


def name_in_words(tree: Tree, position: int) -> str:
    widget = tree[position]
    if widget.has(Flag.EDITABLE):
        return widget.hint or widget.description or field_label(tree, position)
    if widget.cls.endswith("Spinner"):
        return widget.description
    # A bare check box is named by the row that it stands in.
    return next(filter(None, map(tree.label, [position, *tree.ancestors(position)][:3])), "")


def _held(tree: Tree) -> Iterator[tuple[int, Kind, str]]:
    for position, widget in enumerate(tree):
        if widget.cls.endswith("Spinner"):
            yield position, "selection", tree.label(position)
        elif widget.parent >= 0 and tree[widget.parent].cls.endswith("Spinner"):
            continue
        elif widget.has(Flag.EDITABLE):
            if not widget.has(Flag.PASSWORD):  # apps clear those on purpose
                yield position, "text", widget.text if widget.text.strip() else ""
        elif widget.has(Flag.CHECKABLE):
            yield position, "check", "checked" if widget.has(Flag.CHECKED) else ""
        elif widget.has(Flag.CLICKABLE | Flag.SELECTED) and not _inherits_selection(tree, position):
            yield position, "selection", "selected" if widget.has(Flag.SELECTED) else ""


def _inherits_selection(tree: Tree, position: int) -> bool:
    return any(tree[above].has(Flag.SELECTED) for above in tree.ancestors(position))
