"""An operation is PBFDroid's data manipulation functionality (section 2.3): steps that do one thing to any item."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self

from pydantic import TypeAdapter

from droidsweep.gui import actions as a
from droidsweep.gui.actions import Action, BoundAction, Target
from droidsweep.gui.trace import Step
from droidsweep.gui.tree import Flag, Tree
from droidsweep.screens.mask import timeless
from droidsweep.screens.text import without_data
from droidsweep.techniques.crud import names
from droidsweep.techniques.crud.listing import Listing, row_of

# `cancel` is whatever leaves the items as they were. `read` and `search` end away from the list.
Kind = Literal["create", "edit", "delete", "tick", "cancel", "restart", "rebuild", "read", "search"]
# It aims at the item's name or at a widget in its row, or it types the name, another field's text or a search.
Role = Literal["", "item", "row", "name", "detail", "query"]
Variant = Literal["", "found", "rebuilt"]


@dataclass(frozen=True)
class Gesture:
    """An action that finds its widget whatever the list holds."""

    kind: str
    arguments: str
    role: Role = ""
    label: str = ""  # without the data in it
    x: int = 0
    y: int = 0  # in a row, from the item's name

    @classmethod
    def of(cls, action: Action, tree: Tree | None = None, position: int | None = None, role: Role = "") -> Self:
        if tree is None or position is None:
            return cls(action.kind, a.to_json(action), role)
        return cls(action.kind, a.to_json(action), role, _label(tree, position), *tree[position].center)

    @cached_property
    def action(self) -> Action:
        return a.from_json(self.kind, self.arguments)

    def bind(self, tree: Tree | None, item: int | None, text: str) -> BoundAction | None:
        """`item` is the position of the item's name, and `text` is what a gesture with a role types."""
        action = self.action
        if self.role in ("item", "row") and (tree is None or item is None):
            return None
        if isinstance(action, a.Swipe) and tree and item is not None and self.role:
            return BoundAction(replace(action, y1=tree[item].center[1], y2=tree[item].center[1]))
        if not isinstance(action, a.WidgetAction):
            return BoundAction(action)
        if tree is None or (position := item if self.role == "item" else self._find(tree, item)) is None:
            return None
        if isinstance(action, a.SetText) and self.role:
            before, after = names.around(tree[position].text)
            action = replace(action, text=before + text + after)
        return BoundAction(replace(action, target=Target.of(tree, position)), position)

    def _find(self, tree: Tree, item: int | None) -> int | None:
        """Of the widgets with its class, id and label, the nearest to where it was."""
        assert isinstance(self.action, a.WidgetAction)
        wanted, among, y = (self.action.target.cls, self.action.target.resource_id), range(len(tree)), self.y
        if self.role == "row" and item is not None:
            among, y = row_of(tree, item), y + tree[item].center[1]  # type: ignore[assignment]
        alike = (at for at in among if tree[at][1:3] == wanted and tree[at].has(Flag.ENABLED))
        found = (at for at in alike if _label(tree, at) == self.label)
        return min(found, key=lambda at: abs(tree[at].center[0] - self.x) + abs(tree[at].center[1] - y), default=None)


def _label(tree: Tree, position: int) -> str:
    """The words in a field or a list come and go."""
    has_data = tree[position].has(Flag.EDITABLE | Flag.SCROLLABLE)
    return "" if has_data else without_data(tree, timeless(tree.label(position)))


@dataclass(frozen=True)
class Operation:
    kind: Kind
    gestures: tuple[Gesture, ...]
    toasts: int = 0  # how many it shows when all goes well
    details: tuple[int, ...] = ()  # those of an item that `read` shows
    variant: Variant = ""

    @property
    def takes_item(self) -> bool:
        return any(gesture.role in ("item", "row") for gesture in self.gestures)

    @property
    def takes_name(self) -> bool:
        return any(gesture.role == "name" for gesture in self.gestures)

    def text(self, index: int, item: str, name: str) -> str:
        """What that gesture types."""
        if self.gestures[index].role == "query":
            return names.query(item)
        earlier = sum(gesture.role == "detail" for gesture in self.gestures[:index])
        return name if self.gestures[index].role == "name" else names.detail(names.word_in(name) or "", earlier)


class Done(NamedTuple):
    """An operation as a trace has it."""

    operation: Operation
    item: str  # the word of the item that it was done to
    name: str  # what it typed as the name
    first: int
    last: int


@dataclass(frozen=True)
class Collection:
    """One kind of item: its list, the way there from a fresh start, and what can be done from there."""

    listing: Listing
    way: tuple[Gesture, ...]
    operations: tuple[Operation, ...] = ()

    def all(self, *kinds: Kind) -> list[Operation]:
        return [operation for operation in self.operations if operation.kind in kinds and not operation.variant]

    def to_json(self) -> str:
        return _JSON.dump_json(self).decode()

    @staticmethod
    def from_json(text: str) -> "Collection":
        return _JSON.validate_json(text)

    def done_at(self, steps: Sequence[Step], seq: int) -> Done | None:
        """The longest operation whose gestures are the steps from `seq` on."""
        if not self.listing.is_shown(steps[seq - 1].after):
            return None
        is_at_rest = self.listing.is_at_rest(steps[seq - 1].after)
        possible = (op for op in self.operations if is_at_rest or op.kind == "restart")
        found = (
            self._match(operation, item, steps, seq)
            for operation in possible
            if operation.gestures[0].kind == steps[seq].action.kind
            for item in (names.WORDS if operation.takes_item else ("",))
        )
        return max(filter(None, found), key=lambda done: done.last, default=None)

    def _match(self, operation: Operation, item: str, steps: Sequence[Step], first: int) -> Done | None:
        seq, name = first - 1, ""
        for index, gesture in enumerate(operation.gestures):
            seq += 1
            while index and seq < len(steps) and is_idle(steps[seq]) and steps[seq].action != gesture.action:
                seq += 1
            if seq == len(steps) or (step := steps[seq]).action.kind != gesture.kind:
                return None
            if isinstance(step.action, a.SetText) and gesture.role == "name" and step.before and step.position:
                before, after = names.around(step.before[step.position].text)
                name = step.action.text.removeprefix(before).removesuffix(after)
            bound = gesture.bind(step.before, self.position_of(step.before, item), operation.text(index, item, name))
            if bound is None or bound.position != step.position or _aimless(bound.action) != _aimless(step.action):
                return None
        return Done(operation, item, name, first, seq)

    def position_of(self, tree: Tree | None, item: str) -> int | None:
        return next(iter(self.listing.positions(tree, item)), None) if tree else None


_JSON = TypeAdapter(Collection)


def is_idle(step: Step) -> bool:
    """A flow adds such steps of its own."""
    return isinstance(step.action, a.Wait | a.HideKeyboard)


def _aimless(action: Action) -> dict[str, object]:
    return {name: value for name, value in vars(action).items() if name != "target"}
