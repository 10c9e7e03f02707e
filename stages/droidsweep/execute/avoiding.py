"""Keeps actions away from the widgets and activities that the config says to avoid."""

from dataclasses import replace
from functools import lru_cache

from droidsweep.base.errors import Incomplete
from droidsweep.gui import actions as a
from droidsweep.gui.actions import Action, BoundAction
from droidsweep.gui.lookup import contains, focused_field
from droidsweep.gui.trace import Observation
from droidsweep.gui.tree import Flag, Tree, Widget
from droidsweep.screens.names import Names

_PRESSABLE = Flag.CLICKABLE | Flag.LONG_CLICKABLE | Flag.CHECKABLE
_HOLDER_DEPTH = 4  # how far above a label the button or row that it names may be


class Refused(Incomplete):
    """The action would reach something that the user wants avoided. Nothing was done."""


class Avoider:
    def __init__(self, widgets: Names, activities: Names) -> None:
        self.activities = activities
        self._widgets = widgets
        self._disabled = lru_cache(maxsize=512)(self._disable)
        self._on_screen: tuple[Widget, ...] = ()  # the avoided widgets of the current screen

    def allows(self, action: Action) -> bool:
        """False for an action that is refused on every screen. `SelectItem` could pick an avoided row out of sight."""
        if isinstance(action, a.SendIntent):
            return not self.activities.has_activity(action.component)
        return not (isinstance(action, a.SelectItem) and self._widgets)

    def check(self, bound: BoundAction, tree: Tree | None) -> None:
        """Raises `Refused` if the action would reach something avoided."""
        if not self.allows(bound.action) or any(_reaches(bound, tree, widget) for widget in self._on_screen):
            raise Refused(f"a {bound.action.kind} would reach what [steering] avoids; change the flow or the config")

    def disable(self, observation: Observation) -> Observation:
        """Marks the avoided widgets as disabled, so that no technique chooses one."""
        if not self._widgets:
            return observation
        tree, self._on_screen = self._disabled(observation.tree) if observation.tree else (observation.tree, ())
        return replace(observation, tree=tree)

    def _disable(self, tree: Tree) -> tuple[Tree, tuple[Widget, ...]]:
        widgets = list(tree)
        holders = {_holder(tree, p) for p, widget in enumerate(tree) if self._widgets.has_widget(widget)}
        avoided = tuple(tree[holder] for holder in holders)
        inside = {position for holder in holders for position in tree.subtree(holder)}
        for position, widget in enumerate(widgets):
            is_button = widget.has(_PRESSABLE) and not widget.has(Flag.SCROLLABLE) and not widget.is_adapter_view
            if position in inside or (is_button and any(contains(box, *widget.center) for box in avoided)):
                widgets[position] = widget._replace(flags=widget.flags & ~Flag.ENABLED)
        return Tree(widgets) if avoided else tree, avoided


def _holder(tree: Tree, position: int) -> int:
    """The button or row that a touch on this widget reaches."""
    for candidate in [position, *tree.ancestors(position)][:-1][:_HOLDER_DEPTH]:
        if tree[candidate].has(_PRESSABLE | Flag.EDITABLE) or tree[tree[candidate].parent].is_adapter_view:
            return candidate
    return position


def _reaches(bound: BoundAction, tree: Tree | None, avoided: Widget) -> bool:
    match bound.action:
        case a.Scroll():
            return False
        case a.WidgetAction() if tree and bound.position is not None:
            return contains(avoided, *tree[bound.position].center)
        case a.TapPoint(x, y):
            return contains(avoided, x, y)
        case a.Swipe(x1, y1, x2, y2):  # a short one is a tap, and a sideways one flips a switch
            return contains(avoided, x1, y1) and (contains(avoided, x2, y2) or abs(x2 - x1) > abs(y2 - y1))
        case a.PressKey("enter") if tree and (button := _submits(tree)) and contains(avoided, *button.center):
            return True
        case a.PressKey("enter" | "dpad-center") | a.TypeText() | a.EraseText() if tree:
            return any(widget.has(Flag.FOCUSED) and contains(avoided, *widget.center) for widget in tree)
    return False


def _submits(tree: Tree) -> Widget | None:
    """The first button after the focused field: Enter in a form usually does what that does."""
    field = focused_field(tree)
    after = [] if field is None else list(tree)[tree.subtree(field)[-1] + 1 :]
    return next((w for w in after if w.has(Flag.CLICKABLE) and not w.has(Flag.EDITABLE | Flag.CHECKABLE)), None)
