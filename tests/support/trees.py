"""Builds trees from nested nodes, and lays them out."""

from collections.abc import Callable
from dataclasses import dataclass

from droidsweep.gui.tree import Flag, Tree, Widget

PACKAGE = "org.example.notes"
WIDTH, HEIGHT, LINE = 1080, 1920, 100


@dataclass
class Node:
    cls: str
    children: tuple["Node", ...] = ()
    id: str = ""
    text: str = ""
    description: str = ""
    hint: str = ""
    input_type: int = 0
    flags: int = Flag.ENABLED
    sideways: bool = False  # its children stand side by side
    on_tap: Callable[[], None] | None = None
    on_long_tap: Callable[[], None] | None = None
    on_text: Callable[[str], None] | None = None
    on_scroll: Callable[[str], None] | None = None

    @property
    def height(self):
        heights = [child.height for child in self.children] or [LINE]
        return max(heights) if self.sideways else sum(heights)


def node(cls, *children, flags=0, enabled=True, **fields):
    """`cls` is a class of android.widget, or a full name. A handler sets its flag."""
    for handler, flag in [
        ("on_tap", Flag.CLICKABLE),
        ("on_long_tap", Flag.LONG_CLICKABLE),
        ("on_text", Flag.EDITABLE),
        ("on_scroll", Flag.SCROLLABLE),
    ]:
        flags |= flag if fields.get(handler) else 0
    name = cls if "." in cls else f"android.widget.{cls}"
    return Node(name, children, flags=flags | (Flag.ENABLED if enabled else 0), **fields)


def column(*children, **fields):
    return node("LinearLayout", *children, **fields)


def row(*children, **fields):
    return node("LinearLayout", *children, sideways=True, **fields)


def label(text, **fields):
    return node("TextView", text=text, **fields)


def button(text, *, flags=0, **fields):
    return node("Button", text=text, flags=flags | Flag.CLICKABLE, **fields)


def field(text="", *, flags=0, input_type=1, **fields):
    flags |= Flag.EDITABLE | Flag.CLICKABLE | Flag.FOCUSABLE
    return node("EditText", text=text, flags=flags, input_type=input_type, **fields)


def checkbox(text, checked=False, **fields):
    flags = Flag.CLICKABLE | Flag.CHECKABLE | (Flag.CHECKED if checked else 0)
    return node("CheckBox", text=text, flags=flags, **fields)


def listing(*rows, **fields):
    return node("ListView", *rows, flags=Flag.SCROLLABLE, **fields)


def dialog(*children):
    return node("FrameLayout", *children, flags=Flag.FLOATING)


def lay_out(root, width=WIDTH):
    """The tree, and the node at each of its positions."""
    widgets, nodes = [], []

    def place(item, parent, left, top, right):
        position = len(widgets)
        resource_id = item.id if not item.id or ":" in item.id else f"{PACKAGE}:id/{item.id}"
        words = item.text, item.description, item.hint
        bounds = left, top, right, top + item.height
        widgets.append(Widget(parent, item.cls, resource_id, *words, item.input_type, item.flags, *bounds))
        nodes.append(item)
        for index, child in enumerate(item.children):
            if item.sideways:
                share = (right - left) // len(item.children)
                place(child, position, left + index * share, top, left + (index + 1) * share)
            else:
                place(child, position, left, top, right)
                top += child.height

    place(root, -1, 0, 0, width)
    return Tree(widgets), nodes


def tree(*children):
    """A window that holds `children`, one below the other."""
    return lay_out(node("FrameLayout", *children))[0]


def find(tree, words):
    """The position of the first widget with this short id, text, description or hint."""
    return next(i for i, w in enumerate(tree) if words in (w.short_id, w.text, w.description, w.hint))
