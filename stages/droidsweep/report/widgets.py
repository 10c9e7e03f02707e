"""A screen's tree as an indented list."""

from dataclasses import dataclass

from droidsweep.gui.tree import Flag, Tree, Widget

_MOST_WIDGETS, _LONGEST_WORDS = 1000, 200
_STATES = {"checked": Flag.CHECKED, "selected": Flag.SELECTED, "focused": Flag.FOCUSED, "scrolls": Flag.SCROLLABLE}
_ACTIVE = Flag.CLICKABLE | Flag.LONG_CLICKABLE | Flag.CHECKABLE | Flag.EDITABLE | Flag.SCROLLABLE


@dataclass(frozen=True)
class Line:
    position: int
    depth: int
    widget: Widget

    @property
    def words(self) -> str:
        widget = self.widget
        text = "•••" if widget.takes_password and widget.text else widget.text
        return (text or widget.hint or widget.description)[:_LONGEST_WORDS]

    @property
    def states(self) -> list[str]:
        disabled = [] if self.widget.has(Flag.ENABLED) else ["disabled"]
        return [name for name, flag in _STATES.items() if self.widget.has(flag)] + disabled


def lines_of(tree: Tree | None) -> list[Line]:
    """Layouts that only wrap one widget are left out, and so are empty ones."""
    lines, depths = [], {-1: 0}  # of each widget's children
    for position, widget in enumerate(tree or ()):
        assert tree
        is_kept = widget.text or widget.label or widget.has(_ACTIVE) or tree[max(widget.parent, 0)].is_adapter_view
        children = len(tree.children[position])
        depths[position] = depths[widget.parent]
        if is_kept or children > 1 or (widget.resource_id and not children):
            lines.append(Line(position, depths[position], widget))
            depths[position] += 1
    return lines[:_MOST_WIDGETS]
