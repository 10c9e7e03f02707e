"""Which widget a touch means, and how a flow would name it."""

from droidsweep.execute.secrets import tokens_in
from droidsweep.flows.naming import Keys, name_widget, pattern
from droidsweep.flows.selector import Selector
from droidsweep.flows.writing import scalar
from droidsweep.gui.lookup import contains
from droidsweep.gui.tree import Flag, Tree

_TOUCHED = Flag.CLICKABLE | Flag.LONG_CLICKABLE | Flag.CHECKABLE | Flag.EDITABLE
_SLIDERS = ("SeekBar", "RatingBar", "Slider")
_CANVAS = 0.25  # of the window: on a larger widget with no words, the place of a touch matters


def takes_touches(tree: Tree, position: int) -> bool:
    widget = tree[position]
    is_row = widget.parent >= 0 and tree[widget.parent].is_adapter_view
    return is_row or (widget.has(_TOUCHED) and not widget.is_list)


def touched_at(tree: Tree, x: int, y: int) -> int | None:
    """The widget that a touch there means. None if a touch on its middle would do something else."""
    position = _innermost(tree, x, y)
    if position is None or _innermost(tree, *tree[position].center) != position:
        return None
    is_canvas = not tree.label(position) and _area(tree, position) > _CANVAS * _area(tree, 0)
    return None if is_canvas or tree[position].cls.endswith(_SLIDERS) else position


def selector_of(tree: Tree, position: int) -> str:
    """As it stands after `tapOn:`; empty if the widget has no name."""
    keys = name_widget(tree, position, {}, by_content=not tree[position].has(Flag.EDITABLE))
    return written(keys) if keys else ""


def shown_keys(tree: Tree, position: int) -> Keys:
    """The keys of a selector that says what the widget shows now: its text, and whether it is checked."""
    widget = tree[position]
    keys = name_widget(tree, position, {}, by_content=True)
    if widget.text.strip() and not widget.takes_password and not tokens_in(widget.text):
        text = pattern(widget.text)
        needs_id = widget.resource_id and len(Selector(text).matches(tree)) > 1
        keys = {"id": pattern(widget.short_id), "text": text} if needs_id else {"text": text}
    if keys and widget.has(Flag.CHECKABLE) and "index" not in keys:  # an index would count only those in that state
        keys["checked"] = widget.has(Flag.CHECKED)
    return keys


def written(keys: Keys) -> str:
    if list(keys) == ["text"]:
        return scalar(keys["text"])
    return "{" + ", ".join(f"{key}: {scalar(value)}" for key, value in keys.items()) + "}"


def _innermost(tree: Tree, x: int, y: int) -> int | None:
    """Where nothing says that it takes touches, as in many a custom list, words will do."""
    under = [position for position, widget in enumerate(tree) if contains(widget, x, y)]
    meant = [p for p in under if takes_touches(tree, p)] or [p for p in under if tree[p].label]
    return meant[-1] if meant else None


def _area(tree: Tree, position: int) -> int:
    widget = tree[position]
    return (widget.right - widget.left) * (widget.bottom - widget.top)
