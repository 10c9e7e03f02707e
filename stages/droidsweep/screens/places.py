"""Three notions of "the same place in the app", from the finest to the coarsest."""

from collections.abc import Callable
from functools import lru_cache

from droidsweep.gui.trace import Observation
from droidsweep.gui.tree import Flag, Tree
from droidsweep.screens.layout import holds_data
from droidsweep.screens.text import digest, is_typed, without_numbers

Place = Callable[[Observation], str]

AWAY = "away"  # the app is not in front


def state(observation: Observation) -> str:
    """Section 6: each widget's type, position, content and nesting. Departure: not the saved instance state."""
    tree = observation.tree
    return AWAY if tree is None else f"{observation.activity} {tree.digest}"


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


@lru_cache(maxsize=4096)
def _kinds(tree: Tree) -> str:
    return digest(tree.floating, sorted({(widget.cls, widget.resource_id) for widget in tree}))


@lru_cache(maxsize=4096)
def _wording(tree: Tree) -> str:
    data: set[int] = set()
    words = set()
    for position, widget in enumerate(tree):
        # The rows of a menu are commands, and those of any other list are data.
        if widget.parent in data or widget.has(Flag.EDITABLE) or (holds_data(widget) and not tree.floating):
            data.add(position)
        elif not is_typed(tree, text := widget.text or widget.description):
            words.add(without_numbers(text[:80]))
    return digest(sorted(words - {""}))
