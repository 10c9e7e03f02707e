"""Converts a DroidBot or Kea event to one of our actions."""

import shlex
from itertools import pairwise
from typing import Literal, get_args

from droidsweep.gui import actions as a
from droidsweep.gui.actions import Action, Target
from droidsweep.importers.droidbot_files import Event, Input, View

# Our keys are named after Android's key codes, but for one.
_KEYS: dict[str, a.Key] = {key.upper().replace("-", "_"): key for key in get_args(a.Key)} | {"DEL": "backspace"}
_DIRECTIONS: dict[str, a.Direction] = {"UP": "up", "DOWN": "down", "LEFT": "left", "RIGHT": "right"}
# Kea leaves some events without a type, so these go by the class name in `event_str`.
_BY_CLASS: dict[str, Action] = {
    "RotateDeviceToLandscapeEvent": a.Rotate("landscape"),
    "RotateDeviceRightEvent": a.Rotate("landscape"),
    "RotateDeviceToPortraitEvent": a.Rotate("portrait"),
    "RotateDeviceNeutralEvent": a.Rotate("portrait"),
}
_RECEIVERS: dict[str, Literal["activity", "receiver", "service"]] = {
    "start": "activity",
    "broadcast": "receiver",
    "startservice": "service",
}


def action_of(event: Event, target: Target | None) -> Action | None:
    """The event's action; None if we have no such one. `target` describes the event's view, if it names one."""
    given = event.event
    point = _point(given.x, given.y, None)
    match given.event_type:
        case "touch" | "select" | "unselect":
            return a.Tap(target) if target else a.TapPoint(*point) if point else None
        case "long_touch":
            return a.LongTap(target) if target else a.TapPoint(*point, "long") if point else None
        case "set_text" | "set_text_and_search":
            return a.SetText(target, given.text or "") if target else a.TypeText(given.text or "")
        case "scroll":
            direction = _DIRECTIONS.get((given.direction or "").upper())
            return a.Scroll(target, direction) if target and direction else None
        case "swipe":
            return _swipe(given)
        case "key":
            key = _KEYS.get((given.name or "").upper().removeprefix("KEYCODE_"))
            return a.PressKey(key) if key else None
        case "search":
            return a.PressKey("search")
        case "kill_app":
            return a.Stop()
        case "fresh_reinstall_app":
            return a.ClearState()
        case "intent":
            return _intent(given.intent or "")
    return _BY_CLASS.get(event.event_str.partition("(")[0])


def _point(x: float | None, y: float | None, view: View | None) -> tuple[int, int] | None:
    if x is not None and y is not None:
        return int(x), int(y)
    return view.center if view else None


def _swipe(given: Input) -> Action | None:
    start = _point(given.start_x, given.start_y, given.start_view)
    end = _point(given.end_x, given.end_y, given.end_view)
    return a.Swipe(*start, *end, int(given.duration or 0)) if start and end else None


def _intent(command: str) -> Action | None:
    try:
        _, verb, *words = shlex.split(command)
    except ValueError:
        return None
    if verb == "force-stop":
        return a.Stop()
    if verb == "start" and len(words) == 1:
        return a.Launch()
    if verb not in _RECEIVERS:
        return None
    flags = dict(pairwise(words))
    categories = tuple(value for flag, value in pairwise(words) if flag == "-c")
    component = flags.get("-n", "").partition("/")[2]
    return a.SendIntent(
        _RECEIVERS[verb], component, flags.get("-a", ""), categories, flags.get("-d", ""), flags.get("-t", "")
    )
