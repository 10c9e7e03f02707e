"""What a user could do on a tree. Every technique chooses among these."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, cast

from droidsweep.device.port import Profile
from droidsweep.gui import actions
from droidsweep.gui.actions import Action, BoundAction, Direction, Fidelity, Key, Target
from droidsweep.gui.trace import Step
from droidsweep.gui.tree import Flag, Tree, Widget
from droidsweep.screens.inputs import Inputs, Style
from droidsweep.screens.layout import drawer_in


class Option(NamedTuple):
    """An action whose text or amount is still open."""

    kind: str
    position: int | None = None
    argument: str = ""  # a direction, a key or an orientation


BACK = Option(actions.PressKey.kind, argument="back")
MENU = Option(actions.PressKey.kind, argument="menu")
ENTER = Option(actions.PressKey.kind, argument="enter")
OPEN_DRAWER = Option(actions.Swipe.kind, argument="right")

_EDGE = 64  # a swipe that starts within so many pixels of the left may open a drawer
_PRESSES = Flag.CLICKABLE | Flag.LONG_CLICKABLE
_ACTIVE = _PRESSES | Flag.CHECKABLE | Flag.SCROLLABLE | Flag.EDITABLE
CALENDARS = ("android.widget.DatePicker", "android.widget.TimePicker", "android.widget.CalendarView")
_SLIDERS = ("SeekBar", "RatingBar", "Slider")
_SIDEWAYS = ("ViewPager", "HorizontalScrollView", "Gallery", "TabLayout")


def options(tree: Tree, profile: Profile) -> list[Option]:
    """Those that the device can perform, in the tree's order, with the keys last."""
    return [option for option in all_options(tree) if supports(profile, option.kind)]


def supports(profile: Profile, kind: str) -> bool:
    return (kind, Fidelity.FAITHFUL) in profile.supported


@lru_cache(maxsize=256)
def all_options(tree: Tree) -> tuple[Option, ...]:
    found: list[Option] = []
    passed: dict[int, int] = {}  # presses that a parent handed down
    hidden: set[int] = set()
    keys = [BACK] if tree.floating or tree.foreign else [MENU, BACK]
    for position, widget in enumerate(tree.widgets):
        if position in hidden or not _visible(widget) or not widget.flags & Flag.ENABLED:
            continue
        flags = widget.flags | passed.get(position, 0)
        if widget.cls.endswith("DrawerLayout"):
            if (drawer := drawer_in(tree, position)) is not None:
                hidden.update(range(position + 1, drawer))  # the content lies behind it
            elif OPEN_DRAWER not in keys:
                keys.insert(0, OPEN_DRAWER)
        elif widget.cls.endswith("NumberPicker"):
            hidden.update(tree.subtree(position))
            found.append(Option(actions.SetNumber.kind, position))
        elif widget.cls.endswith(CALENDARS) and not _has_wheels(tree, position):
            hidden.update(_dial(tree, position))  # its many parts are the system's, and tell the app nothing new
            found.append(Option(actions.Tap.kind, position))
        elif widget.cls.endswith(_SLIDERS):
            found.append(Option(actions.MoveSeekBar.kind, position))
        elif flags & _ACTIVE:
            if flags & _PRESSES and (heirs := _heirs(tree, position)):
                passed.update(dict.fromkeys(heirs, flags & _PRESSES))
            if widget.is_adapter_view:
                flags &= ~_PRESSES
            elif flags & Flag.CHECKABLE and any(
                Option(actions.Tap.kind, up) in found for up in tree.ancestors(position)
            ):
                flags &= ~Flag.CHECKABLE  # unless it is clickable itself, it only shows the state of its row
            found.extend(_on_widget(position, widget, flags))
    if any(option.kind == actions.SetText.kind for option in found):
        keys.insert(0, ENTER)
    return (*found, *keys)


def pull_down(tree: Tree) -> actions.Swipe:
    """As to refresh the page."""
    root = tree[0]
    height, x = root.bottom - root.top, root.center[0]
    return actions.Swipe(x, root.top + height // 4, x, root.top + height * 7 // 8)


def _visible(widget: Widget) -> bool:
    return widget.right > widget.left and widget.bottom > widget.top


def _has_wheels(tree: Tree, position: int) -> bool:
    return any(tree[inner].cls.endswith("NumberPicker") for inner in tree.subtree(position))


def _dial(tree: Tree, position: int) -> set[int]:
    """A picker's parts, without the dialog's OK and Cancel, which Android lays out inside it."""
    parts = tree.subtree(position)
    panels = [tree.subtree(at) for at in parts if tree[at].resource_id == "android:id/buttonPanel"]
    return set(parts).difference(*panels)


def _heirs(tree: Tree, position: int) -> tuple[int, ...]:
    """The children that a press on this widget tells apart: a list's rows, or look-alikes in one row or column.

    Departure: APE also hands presses to an only child and to unlike children, which repeats the parent's press.
    """
    children = tree.children[position]
    if tree[position].is_adapter_view:
        return children
    widgets = [tree[child] for child in children]
    if len(widgets) < 3 or len({(widget.cls, widget.resource_id) for widget in widgets}) > 1:
        return ()
    in_line = all(a.top == b.top for a, b in pairwise(widgets)) or all(a.left == b.left for a, b in pairwise(widgets))
    return children if in_line and any(tree.children[child] for child in children) else ()


def _on_widget(position: int, widget: Widget, flags: int) -> Iterator[Option]:
    # A field that takes no focus is a button in disguise, such as one that opens a date picker.
    if flags & Flag.EDITABLE and (flags & Flag.FOCUSABLE or not flags & Flag.CLICKABLE):
        yield Option(actions.SetText.kind, position)
        return
    if flags & (Flag.CLICKABLE | Flag.CHECKABLE):
        yield Option(actions.Tap.kind, position)
    if flags & Flag.LONG_CLICKABLE and not flags & Flag.EDITABLE:
        yield Option(actions.LongTap.kind, position)
    if flags & Flag.SCROLLABLE and not widget.cls.endswith("Spinner"):
        sideways = flags & Flag.HORIZONTAL or widget.cls.endswith(_SIDEWAYS)
        for direction in ("right", "left") if sideways else ("down", "up"):
            yield Option(actions.Scroll.kind, position, direction)


def bind(option: Option, tree: Tree, inputs: Inputs, style: Style | None = None) -> BoundAction:
    """Draws what is still open. `style` is that of the text, for a field."""
    if option == OPEN_DRAWER:
        root, y = tree[0], tree[0].center[1]
        return BoundAction(actions.Swipe(root.left + 1, y, root.left + (root.right - root.left) * 3 // 4, y))
    if option.position is None:
        return BoundAction(actions.PressKey(cast(Key, option.argument)))
    target = Target.of(tree, option.position)
    action: Action
    match option.kind:
        case actions.SetText.kind:
            action = actions.SetText(target, inputs.text(tree, option.position, style))
        case actions.Scroll.kind:
            action = actions.Scroll(target, cast(Direction, option.argument))
        case actions.MoveSeekBar.kind:
            action = actions.MoveSeekBar(target, inputs.rng.choice((0, 100, inputs.rng.randint(1, 99))))
        case actions.SetNumber.kind:
            action = actions.SetNumber(target, inputs.rng.choice((-5, -1, 1, 5)))
        case actions.LongTap.kind:
            action = actions.LongTap(target)
        case _:
            action = actions.Tap(target)
    return BoundAction(action, option.position)


def option_of(action: Action, position: int | None) -> Option:
    """Undoes `bind`, for any action."""
    match action:
        case actions.Scroll(direction=argument) | actions.PressKey(key=argument) | actions.Rotate(orientation=argument):
            return Option(action.kind, position, argument)
        case actions.Swipe(x1, y1, x2, y2) if abs(x2 - x1) > abs(y2 - y1):
            return Option(action.kind, None, "left" if x2 < x1 else "right" if x1 < _EDGE else "across")
        case _:
            return Option(action.kind, position)


def option_taken(step: Step) -> Option:
    """A double tap counts as a tap."""
    action = actions.Tap(step.action.target) if isinstance(step.action, actions.DoubleTap) else step.action
    return option_of(action, step.position)
