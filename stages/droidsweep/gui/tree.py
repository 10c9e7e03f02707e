"""One window's widgets, in the accessibility vocabulary."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Final, NamedTuple

# `InputType`'s class and variation: text as a password, a visible one or a web one, and a number as a password.
_INPUT_TYPE_MASK, _PASSWORD_TYPES = 0xFFF, (0x81, 0x91, 0xE1, 0x12)


class Flag:
    """Bits of `Widget.flags`. They are stored, so a bit never changes its meaning."""

    CLICKABLE: Final = 1 << 0
    LONG_CLICKABLE: Final = 1 << 1
    CHECKABLE: Final = 1 << 2
    CHECKED: Final = 1 << 3
    SCROLLABLE: Final = 1 << 4
    EDITABLE: Final = 1 << 5
    ENABLED: Final = 1 << 6
    FOCUSABLE: Final = 1 << 7
    FOCUSED: Final = 1 << 8
    SELECTED: Final = 1 << 9
    PASSWORD: Final = 1 << 10
    HORIZONTAL: Final = 1 << 11  # it scrolls sideways
    FLOATING: Final = 1 << 12  # on a root: a dialog, menu or popup
    FOREIGN: Final = 1 << 13  # on a root: not the app's window, such as a permission prompt or a picker


class Widget(NamedTuple):
    parent: int  # its position in the tree; -1 for the root
    cls: str
    resource_id: str = ""  # "package:id/name", or a Compose test tag
    text: str = ""  # never the hint
    description: str = ""
    hint: str = ""
    input_type: int = 0  # android.text.InputType, where the backend can tell
    flags: int = Flag.ENABLED
    left: int = 0  # the visible part, in screen pixels
    top: int = 0
    right: int = 0
    bottom: int = 0

    def has(self, flags: int) -> bool:
        """Whether any of `flags` is set."""
        return bool(self.flags & flags)

    @property
    def center(self) -> tuple[int, int]:
        return (self.left + self.right) // 2, (self.top + self.bottom) // 2

    @property
    def short_id(self) -> str:
        return self.resource_id.rpartition(":id/")[2]

    @property
    def short_class(self) -> str:
        return self.cls.rpartition(".")[2]

    @property
    def label(self) -> str:
        """Its own words. What a field holds is no label."""
        return (self.hint if self.flags & Flag.EDITABLE else self.text) or self.description

    @property
    def takes_password(self) -> bool:
        return self.has(Flag.PASSWORD) or self.input_type & _INPUT_TYPE_MASK in _PASSWORD_TYPES

    @property
    def is_adapter_view(self) -> bool:
        """A list that takes the touches on its rows itself."""
        return self.cls.endswith(("ListView", "GridView", "Gallery"))

    @property
    def is_progress_bar(self) -> bool:
        return self.cls.endswith("ProgressBar")

    @property
    def is_list(self) -> bool:
        return self.is_adapter_view or self.cls.endswith("RecyclerView")


class Tree:
    """Immutable. Widgets stand in pre-order, and a widget's index in `widgets` is its *position*."""

    def __init__(
        self,
        widgets: Iterable[Widget],
        digest: str | None = None,
        names: Mapping[str, str] | None = None,
        typed: frozenset[str] = frozenset(),
    ) -> None:
        """The digest covers only the widgets. `screens.annotate` finds the `names` and what was `typed`."""
        self.names: Final = names or {}  # by label, the name of the string resource that has it as its value
        self.typed: Final = typed  # the labels that show text which the trace typed
        self.widgets: Final = tuple(widgets)
        self.digest: Final = digest or hashlib.blake2b(json.dumps(self.widgets).encode(), digest_size=10).hexdigest()

    def __len__(self) -> int:
        return len(self.widgets)

    def __getitem__(self, position: int) -> Widget:
        return self.widgets[position]

    def __iter__(self) -> Iterator[Widget]:
        return iter(self.widgets)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and other.digest == self.digest and other.typed == self.typed

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        return f"Tree({self.digest}, {len(self)} widgets)"

    @property
    def floating(self) -> bool:
        return bool(self.widgets) and self.widgets[0].has(Flag.FLOATING)

    @property
    def foreign(self) -> bool:
        return bool(self.widgets) and self.widgets[0].has(Flag.FOREIGN)

    @property
    def has_field(self) -> bool:
        return any(widget.has(Flag.EDITABLE) for widget in self.widgets)

    @property
    def entries(self) -> list[str]:
        """What its fields hold."""
        return [widget.text for widget in self.widgets if widget.has(Flag.EDITABLE)]

    @cached_property
    def children(self) -> tuple[tuple[int, ...], ...]:
        """For each position, those of its children."""
        children: list[list[int]] = [[] for _ in self.widgets]
        for position, widget in enumerate(self.widgets):
            if widget.parent >= 0:
                children[widget.parent].append(position)
        return tuple(map(tuple, children))

    @cached_property
    def indices(self) -> tuple[int, ...]:
        """For each position, its place among its siblings."""
        indices = [0] * len(self.widgets)
        for siblings in self.children:
            for index, position in enumerate(siblings):
                indices[position] = index
        return tuple(indices)

    def with_typed(self, typed: Iterable[str]) -> "Tree":
        return Tree(self.widgets, self.digest, self.names, frozenset(typed))

    def ancestors(self, position: int) -> Iterator[int]:
        """From the parent up to the root."""
        while (position := self.widgets[position].parent) >= 0:
            yield position

    def subtree(self, position: int) -> range:
        """The widget and all below it."""
        last = position
        while self.children[last]:
            last = self.children[last][-1]
        return range(position, last + 1)

    def path(self, position: int) -> tuple[int, ...]:
        """Sibling indices from below the root down to the widget."""
        return tuple(self.indices[step] for step in reversed([position, *self.ancestors(position)][:-1]))

    def label(self, position: int) -> str:
        """Its own label, else the first one below it."""
        return next(filter(None, (self.widgets[inner].label for inner in self.subtree(position))), "")
