"""Finds widgets by the focus or by a point."""

from collections.abc import Sequence

from droidsweep.gui.tree import Flag, Tree, Widget

TOAST = "android.widget.Toast"


def focused_field(tree: Tree | None) -> int | None:
    return next((p for p, w in enumerate(tree or ()) if w.has(Flag.EDITABLE) and w.has(Flag.FOCUSED)), None)


def contains(widget: Widget, x: int, y: int) -> bool:
    return widget.left <= x < widget.right and widget.top <= y < widget.bottom


def with_toasts(tree: Tree | None, toasts: Sequence[str]) -> Tree:
    """The tree with a widget at its end for each toast. The other widgets keep their positions."""
    widgets = list(tree or ()) or [Widget(-1, "android.widget.FrameLayout")]
    added = [Widget(0, TOAST, text=text, right=1, bottom=1) for text in toasts]
    return Tree([*widgets, *added], None, tree.names if tree else {}, tree.typed if tree else frozenset())
