"""Three notions of "the same place in the app", from the finest to the coarsest."""

import hashlib
import re
from collections.abc import Callable
from functools import lru_cache

from droidsweep.gui.trace import Observation
from droidsweep.gui.tree import Flag, Tree
from droidsweep.screens.inputs import is_ours

Place = Callable[[Observation], str]

AWAY = "away"  # the app is not in front
_LISTS = ("ListView", "GridView", "RecyclerView", "Gallery", "Spinner", "NumberPicker", "DatePicker")


def state(observation: Observation) -> str:
    """Section 6: each widget's type, position, content and nesting, and the saved instance state."""
    tree = observation.tree
    return AWAY if tree is None else f"{observation.activity} {tree.digest} {observation.saved_state}"


def screen(observation: Observation) -> str:
    """The kinds of widget and the app's own wording. The data in fields and lists makes no difference."""
    tree = observation.tree
    return AWAY if tree is None else f"{observation.activity} {look(tree)}"


def shape(observation: Observation) -> str:
    """The kinds of widget alone."""
    tree = observation.tree
    return AWAY if tree is None else f"{observation.activity} {_kinds(tree)}"


def look(tree: Tree) -> str:
    return f"{_kinds(tree)} {_wording(tree)}"


def is_list(tree: Tree, position: int) -> bool:
    widget = tree[position]
    return widget.cls.endswith(_LISTS) or (widget.has(Flag.SCROLLABLE) and not widget.cls.endswith("ScrollView"))


@lru_cache(maxsize=4096)
def _kinds(tree: Tree) -> str:
    return digest(tree.floating, sorted({(widget.cls, widget.resource_id) for widget in tree}))


@lru_cache(maxsize=4096)
def _wording(tree: Tree) -> str:
    data: set[int] = set()
    words = set()
    for position, widget in enumerate(tree):
        # The rows of a menu are commands, and those of any other list are data.
        if widget.parent in data or widget.has(Flag.EDITABLE) or (is_list(tree, position) and not tree.floating):
            data.add(position)
        elif not is_ours(text := (widget.text or widget.description)[:80]):
            words.add(without_numbers(text))
    return digest(sorted(words - {""}))


def without_numbers(text: str) -> str:
    return re.sub(r"[\d\W]+", " ", text).strip()


def digest(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=6).hexdigest()
