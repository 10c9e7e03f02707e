"""Finds widgets by the focus or by a point."""

from droidsweep.gui.tree import Flag, Tree, Widget


def focused_field(tree: Tree | None) -> int | None:
    return next((p for p, w in enumerate(tree or ()) if w.has(Flag.EDITABLE) and w.has(Flag.FOCUSED)), None)


def contains(widget: Widget, x: int, y: int) -> bool:
    return widget.left <= x < widget.right and widget.top <= y < widget.bottom
