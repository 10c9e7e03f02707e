"""What each step of a run did. No paper has this.

Both oracles blame a difference on earlier steps. Most differences are right, because those steps were meant to change
something. So a report needs steps that only looked around, or that were plainly about something else.
"""

from enum import Enum, auto

from droidsweep.gui import actions as a
from droidsweep.gui.trace import Step
from droidsweep.gui.tree import Flag
from droidsweep.screens.purpose import Purpose
from droidsweep.screens.reader import Screen


class Role(Enum):
    OPEN = auto()  # another page, menu or dialog comes
    LEAVE = auto()  # Back, Up or Close
    CANCEL = auto()  # it gives up what was entered on this page
    IDLE = auto()  # nothing to be seen
    SCROLL = auto()
    ENTER = auto()  # text, a tick or a choice, which the page may still hold back
    COMMIT = auto()  # anything else: it may have changed the app's data


def role_of(step: Step, purpose: int, before: Screen, after: Screen) -> Role:
    """The screens decide first. The button's `purpose` only tells apart the steps that they leave open."""
    action, position = step.action, step.position
    stays = before.is_comparable(after) or _ticks_in_place(before, position, after)
    if isinstance(action, a.Wait | a.HideKeyboard | a.StopStart | a.PauseResume | a.Relaunch):
        return Role.IDLE
    if isinstance(action, a.Launch):
        return Role.LEAVE
    if isinstance(action, a.Scroll | a.Swipe):
        return Role.SCROLL if stays else Role.OPEN
    if isinstance(action, a.SetText | a.TypeText | a.EraseText | a.SetNumber | a.MoveSeekBar):
        return Role.ENTER
    if action == a.PressKey("back"):
        return Role.CANCEL if before.page.window in ("popup", "foreign") else Role.LEAVE
    if position is None and not isinstance(action, a.PressKey):
        return Role.COMMIT
    if not stays and purpose & Purpose.DISMISS:
        return Role.CANCEL if purpose & Purpose.CANCEL else Role.OPEN if after.page.window == "drawer" else Role.LEAVE
    if stays and position is not None and _is_entry(before, position):
        return Role.ENTER if before.counts != after.counts else Role.IDLE
    if (
        step.after.notices
        or action == a.PressKey("enter")
        or purpose & Purpose.SUBMIT
        or before.page.window == "foreign"
    ):
        return Role.COMMIT
    if stays:
        is_inert = position is None or before.tree[position].has(Flag.EDITABLE)
        return Role.IDLE if is_inert and before.counts == after.counts else Role.COMMIT
    if after.page.window in ("popup", "drawer", "foreign"):
        return Role.OPEN
    if purpose & (Purpose.DELETE | Purpose.CHANGE) or (
        before.page.window == "popup" and before.activity == after.activity
    ):
        return Role.COMMIT
    return Role.OPEN


def _ticks_in_place(before: Screen, position: int | None, after: Screen) -> bool:
    """What a tick brings may make the page look like another."""
    if position is None or before.page != after.page or before.page.window == "popup":
        return False
    return any(before.tree[at].has(Flag.CHECKABLE) for at in before.tree.subtree(position))


def _is_entry(screen: Screen, position: int) -> bool:
    """A field or a box of a form. In a list on a page, a tick is stored at once."""
    is_of_form = screen.items[position] is None or screen.tree.floating
    return is_of_form and screen.tree[position].has(Flag.CHECKABLE | Flag.EDITABLE)
