"""What each step of a run did, as far as its screens and words tell. No paper has this.

Both oracles blame a difference on earlier steps. Most differences are right, because those steps were meant to change
something. So a report needs steps that only looked around, or that were plainly about something else.
"""

import re
from enum import Enum, auto
from functools import lru_cache

from droidsweep.gui import actions as a
from droidsweep.gui.tree import Flag
from droidsweep.screens.reader import Screen

_CANCELS = re.compile(r"\b(button2|cancel|no$|no thanks|discard|negative|not now|abort|touch outside)\b")
_LEAVES = re.compile(r"\b(navigate up|back|close|dismiss|collapse|up|home as up|action mode close button)\b")
_CONFIRMS = re.compile(
    r"\b(button1|button3|ok|yes|save|done|submit|confirm|apply|accept|finish|positive|set|send|shutter|allow|undo)\b"
)
_ACTS = re.compile(
    r"\b(delete|remove|clear|reset|erase|archive|restore|import|start|stop|toggle|complete|paste|cut|copy|move|"
    r"duplicate|sort|next|previous|skip|continue)\b"
)
_MAKES = re.compile(r"\b(add|new|create|insert|fab|plus)\b")


class Role(Enum):
    OPEN = auto()  # another page, menu or dialog comes
    LEAVE = auto()  # Back, Up or Close
    CANCEL = auto()  # it gives up what was entered on this page
    IDLE = auto()  # nothing to be seen
    SCROLL = auto()
    ENTER = auto()  # text, a tick or a choice, which the page may still hold back
    COMMIT = auto()  # anything else: it may have changed the app's data


def role_of(action: a.Action, position: int | None, before: Screen, after: Screen, has_notice: bool) -> Role:
    words = _words(before, position)
    stays = before.is_comparable(after)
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
    if not stays and (_CANCELS.search(words) or _LEAVES.search(words)):
        return Role.CANCEL if _CANCELS.search(words) else Role.OPEN if after.page.window == "drawer" else Role.LEAVE
    if stays and position is not None and _is_entry(before, position):
        return Role.ENTER if before.counts != after.counts else Role.IDLE
    if has_notice or action == a.PressKey("enter") or _CONFIRMS.search(words) or before.page.window == "foreign":
        return Role.COMMIT
    if stays:
        is_inert = position is None or before.tree[position].has(Flag.EDITABLE)
        return Role.IDLE if is_inert and before.counts == after.counts else Role.COMMIT
    if after.page.window in ("popup", "drawer", "foreign"):
        return Role.OPEN
    if _ACTS.search(words) or (before.page.window == "popup" and before.activity == after.activity):
        return Role.COMMIT
    return Role.OPEN


def confirms(screen: Screen, position: int | None) -> bool:
    return bool(_CONFIRMS.search(_words(screen, position))) and not dismisses(screen, position)


def dismisses(screen: Screen, position: int | None) -> bool:
    words = _words(screen, position)
    return bool(_CANCELS.search(words) or _LEAVES.search(words))


def makes(screen: Screen, position: int | None) -> bool:
    return bool(_MAKES.search(_words(screen, position)))


def _is_entry(screen: Screen, position: int) -> bool:
    """A field or a box of a form. In a list on a page, a tick is stored at once."""
    is_of_form = screen.items[position] is None or screen.tree.floating
    return is_of_form and screen.tree[position].has(Flag.CHECKABLE | Flag.EDITABLE)


def _words(screen: Screen, position: int | None) -> str:
    """A row's words are data, and say nothing of what a tap on it does."""
    if position is None:
        return ""
    widget = screen.tree[position]
    is_data = screen.items[position] == position and screen.page.window == ""
    return _plain(f"{widget.short_id} {'' if is_data else screen.label(position)[:30]}")


@lru_cache(maxsize=10_000)
def _plain(words: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", words).lower()
