"""Reads what Android's shell commands print."""

import re
from typing import NamedTuple

from droidsweep.gui.hierarchy import Bounds

_HEADING = re.compile(r"^ *Window #\d+ Window\{\w+ (?:u\d+ )?(.*?)(?: paused=\w+)?\}:$", re.MULTILINE)
# Indentation alone does not tell: since Android 13 some lines of a system bar have as little.
_AFTER_THE_WINDOWS = re.compile(r"\n\n {0,2}\S|\n {0,2}m[A-Z]")
_COMPONENT = r"([\w.]+)/([\w.$]+)"
_RECORD = re.compile(rf"ActivityRecord\{{\w+ (?:u\d+ )?{_COMPONENT}")
_FRAME = re.compile(r" (?:mFrame|frame)=\[(-?\d+),(-?\d+)\]\[(-?\d+),(-?\d+)\]")
_IN_FRONT = (
    re.compile(rf"mCurrentFocus=Window\{{\w+ (?:u\d+ )?{_COMPONENT}"),
    re.compile(rf"ResumedActivity[:=] ?{_RECORD.pattern}"),
)
_REFUSALS = (
    re.compile(r"Failure \[(.*)\]"),
    re.compile(r"^(?:Error: |\*\* )(.*)", re.MULTILINE),
    re.compile(r"^(?:[\w.]+Exception|Security exception): (.*)", re.MULTILINE),
)
# A hidden keyboard stays `isOnScreen` for up to five seconds.
_HIDDEN = re.compile(r"isVisible=false|isOnScreen=false|mHasSurface=false|mDisplayId=[1-9]")
# Before Android 8.1, and on Samsung's, a window's type and flags are printed as numbers.
_TYPES = {
    "1": "BASE_APPLICATION",
    "3": "APPLICATION_STARTING",
    "2000": "STATUS_BAR",
    "2002": "PHONE",
    "2011": "INPUT_METHOD",
}
_FLAG_BITS = r" fl=(?:#|0x)?([0-9a-f]+)\b"
_NOT_FOCUSABLE = 0x8


class Activity(NamedTuple):
    package: str
    name: str


class Surface(NamedTuple):
    """A visible window, as the window manager knows it."""

    title: str
    package: str
    type: str
    activity: Activity | None  # dialogs and popups name the activity that they belong to
    frame: Bounds
    focusable: bool


def surfaces(dump: str) -> list[Surface]:
    """From `dumpsys window windows`: those of the main display, topmost first."""
    _, *parts = _HEADING.split(dump)
    found = []
    for title, rest in zip(parts[::2], parts[1::2], strict=True):
        body = _AFTER_THE_WINDOWS.split(rest, maxsplit=1)[0]
        if "mViewVisibility=0x0" not in body or _HIDDEN.search(body):
            continue
        kind, record, frame = _first(r" ty=(\w+)", body), _RECORD.search(body), _FRAME.search(body)
        left, top, right, bottom = map(int, frame.groups()) if frame else (0, 0, 0, 0)
        focusable = "NOT_FOCUSABLE" not in body and not int(_first(_FLAG_BITS, body) or "0", 16) & _NOT_FOCUSABLE
        package, activity = _first(r" package=(\S+)", body), _activity(record) if record else None
        found.append(Surface(title, package, _TYPES.get(kind, kind), activity, (left, top, right, bottom), focusable))
    return found


def front_surface(visible: list[Surface]) -> Surface | None:
    """The activity's window that takes input, or its splash screen. Tooltips and text handles take none."""
    return next((s for s in visible if s.activity and (s.focusable or s.type == "APPLICATION_STARTING")), None)


def cover(visible: list[Surface], package: str) -> Surface | None:
    """The window that takes the input, if it is neither an activity's nor the app's: a system dialog, or the shade."""
    top = next((surface for surface in visible if surface.focusable), None)
    return top if top and not top.activity and top.package != package else None


def resumed_activity(dump: str) -> Activity | None:
    """From `dumpsys activity activities`."""
    return next((_activity(found) for pattern in _IN_FRONT if (found := pattern.search(dump))), None)


def refusal(output: str) -> str | None:
    """Why `am` or `pm` did not do as asked. Their exit status is often 0 all the same."""
    return next((found[1].strip() for pattern in _REFUSALS if (found := pattern.search(output))), None)


def properties(output: str) -> dict[str, str]:
    """From `getprop`."""
    return dict(re.findall(r"^\[(.*?)\]: \[(.*)\]$", output, re.MULTILINE))


def screen_size(output: str) -> tuple[int, int] | None:
    """From `wm size`, in the natural orientation. An override comes last."""
    sizes = re.findall(r"size: (\d+)x(\d+)", output)
    return (int(sizes[-1][0]), int(sizes[-1][1])) if sizes else None


def density(output: str) -> int:
    """From `wm density`. An override comes last."""
    return int([160, *re.findall(r"density: (\d+)", output)][-1])


def _activity(found: re.Match[str]) -> Activity:
    package, name = found.groups()
    return Activity(package, package + name if name.startswith(".") else name)


def _first(pattern: str, text: str) -> str:
    return found[1] if (found := re.search(pattern, text)) else ""
