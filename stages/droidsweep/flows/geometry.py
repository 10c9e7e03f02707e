"""Points and swipes, placed as Maestro's Android driver places them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from droidsweep.device.port import Profile
from droidsweep.flows.fields import Fields
from droidsweep.flows.variables import Pending
from droidsweep.gui.actions import Direction
from droidsweep.gui.trace import Step
from droidsweep.gui.tree import Widget

Box = tuple[int, int, int, int]  # left, top, right, bottom
Size = tuple[int, int]  # width, height

DIRECTIONS: dict[str, Direction] = {"UP": "up", "DOWN": "down", "LEFT": "left", "RIGHT": "right"}
OPPOSITE: dict[Direction, Direction] = {"up": "down", "down": "up", "left": "right", "right": "left"}


@dataclass(frozen=True, slots=True)
class Point:
    x: int
    y: int
    percent: bool = False
    recorded_on: Size | None = None  # the screen that these pixels are of; on another they are scaled

    def within(self, box: Box) -> tuple[int, int]:
        left, top, right, bottom = box
        width, height = right - left, bottom - top
        if (size := self.recorded_on) and size[0] != width and size[1] != height:
            return left + self.x * width // size[0], top + self.y * height // size[1]
        if not self.percent:
            return left + self.x, top + self.y
        return left + min(width * self.x // 100, width - 1), top + min(height * self.y // 100, height - 1)


CENTER = Point(50, 50, percent=True)
SWIPE_STARTS: dict[Direction, Point] = {
    "up": CENTER,
    "down": Point(50, 20, percent=True),
    "left": Point(90, 50, percent=True),
    "right": Point(10, 50, percent=True),
}


def read_point(fields: Fields, key: str) -> Point:
    if isinstance(text := fields.text(key), Pending):
        return CENTER
    found = re.fullmatch(r"(-?[0-9]{1,6})(%?),(-?[0-9]{1,6})(%?)", text.replace(" ", ""))
    if found:
        point = Point(int(found[1]), int(found[3]), bool(found[2] or found[4]))
        if not point.percent or (0 <= point.x <= 100 and 0 <= point.y <= 100):
            return point
    raise fields[key].error(f'`{key}` is `{fields[key]}`; write pixels as "120,400", or "50%,90%" up to 100%')


def in_percent(x: int, y: int, size: Size) -> str:
    """A point as "X%,Y%". Maestro takes whole percents only, and does not scale pixels."""
    return ",".join(f"{min(max(round(100 * at / whole), 0), 99)}%" for at, whole in zip((x, y), size, strict=True))


def swipe_end(start: tuple[int, int], direction: Direction, screen: Box) -> tuple[int, int]:
    """Where a swipe in that direction ends: a tenth short of the screen's edge."""
    (x, y), (_, _, width, height) = start, screen
    ends = {"up": (x, height // 10), "down": (x, height * 9 // 10), "left": (width // 10, y)}
    return ends.get(direction, (width * 9 // 10, y))


def is_near_center(point: tuple[int, int], swiping: Direction, screen: Box) -> bool:
    """Whether a widget that the swipes bring in has come within a fifth of the screen of its middle."""
    axis = 1 if swiping in ("up", "down") else 0
    share = point[axis] / screen[2 + axis]
    return share < 0.7 if swiping in ("up", "left") else share > 0.3


def full_window(steps: Sequence[Step]) -> Widget | None:
    """The root of the last window that was no dialog or menu."""
    trees = (step.after.tree for step in reversed(steps))
    return next((tree[0] for tree in trees if tree and not tree.floating), None)


def screen_of(profile: Profile, steps: Sequence[Step]) -> Box:
    """The screen's box, turned as the last full window is, since an app may refuse to rotate."""
    root = full_window(steps)
    turned = root is not None and root.right > profile.width
    return (0, 0, profile.height, profile.width) if turned else (0, 0, profile.width, profile.height)
