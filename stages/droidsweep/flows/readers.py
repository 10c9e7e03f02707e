"""Reads each of Maestro's plain commands, and the `droidsweep` command."""

import typing
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from droidsweep.flows import commands as c
from droidsweep.flows.fields import Fields, unknown
from droidsweep.flows.geometry import CENTER, DIRECTIONS, SWIPE_STARTS, read_point
from droidsweep.flows.permissions import GROUPS, IOS_ONLY, POLICIES, Policy
from droidsweep.flows.recorded import read_comment, read_exact_point
from droidsweep.flows.selector import COMMON_KEYS, SELECTOR_KEYS, read_selector, required_selector, selector_in
from droidsweep.gui import actions
from droidsweep.gui.actions import KINDS, Action, Fidelity, WidgetAction

MAX_MILLISECONDS = 3_600_000
MAX_ERASED = 1_000_000
_SWIPE_MS = 400
_OTHER_KEYS = (
    "Lock,Power,Escape,Remote Media Play Pause,Remote Media Stop,Remote Media Next,Remote Media Previous,"
    "Remote Media Rewind,Remote Media Fast Forward,Remote System Navigation Up,Remote System Navigation Down,"
    "Remote Button A,Remote Button B,TV Input,TV Input HDMI 1,TV Input HDMI 2,TV Input HDMI 3"
)
_SETTLE = "waitToSettleTimeoutMs"  # backends own settling, so all that a tap can do is skip it
_TAP_KEYS = (*SELECTOR_KEYS, "point", "repeat", "delay", "retryTapIfNoChange", "waitUntilVisible", _SETTLE)
_ACTIONS = {kind: cls for kind, cls in KINDS.items() if cls is not actions.Reset}
_ASSERTIONS = {  # with their keys
    "assert-sent": ("request", "with"),
    "assert-not-sent": ("request", "with"),
    "assert-sent-once": ("request",),
    "assert-no-spinner": (),
}
_RANGES = {"duration_ms": (0, 10**10), "percent": (0, 1000), "count": (0, MAX_ERASED)}


class Reader(NamedTuple):
    read: Callable[[Fields], c.Operation]
    keys: tuple[str, ...] = ()
    short: str | None = None  # the key that `command: value` sets


def read_condition(fields: Fields) -> c.Condition:
    visible, not_visible = (
        read_selector(fields[key], fields.scope, key) if key in fields else None for key in ("visible", "notVisible")
    )
    is_android = "platform" not in fields or fields.choice("platform", {"Android": True, "iOS": False, "Web": False})
    is_true = "true" not in fields or fields.text("true").strip().lower() not in ("", "false", "undefined", "null", "0")
    return c.Condition(visible, not_visible, is_android and is_true)


def _tap(gesture: type[WidgetAction], fields: Fields) -> c.Operation:
    point = read_exact_point(fields, "point") if "point" in fields else None
    recorded = read_comment(fields.node.source_line)
    target, settle = recorded[0] if recorded else c.NO_TARGET, fields.number(_SETTLE, 0, MAX_MILLISECONDS, 1) > 0
    return c.Touch(
        actions.Tap(target, hasty=not settle) if gesture is actions.Tap else gesture(target),
        selector_in(fields) if point else required_selector(fields),
        point,
        times=1 if gesture is actions.DoubleTap else max(1, fields.number("repeat", 0, c.MAX_REPEATS, 1)),
        delay_ms=fields.number("delay", 0, MAX_MILLISECONDS, 0),
        retry=fields.flag("retryTapIfNoChange"),
        settle=settle,
    )


def _launch(fields: Fields) -> c.Operation:
    table = fields.table("permissions")
    permissions: dict[str, Policy] = {}
    for name in table.texts():
        if name in GROUPS or name == "all" or "." in name:
            permissions[name] = table.choice(name, POLICIES)
        elif name not in IOS_ONLY:
            raise unknown(table[name], "permission", name, ["all", *GROUPS])
    return c.LaunchApp(
        fields.flag("clearState"), fields.flag("stopApp", True), None if table.node.value is None else permissions
    )


def _press_key(fields: Fields) -> c.Operation:
    key = fields.choice("key", {**c.KEYS, **dict.fromkeys(_OTHER_KEYS.split(","))})
    return c.Do(actions.PressKey(key)) if key else c.Impossible(f"droidsweep cannot press the key `{fields['key']}`")


def _open_link(fields: Fields) -> c.Operation:
    link = c.Do(actions.OpenLink(fields.text("link")))
    return c.Impossible("droidsweep drives no browser") if fields.flag("browser") else link


def _swipe(fields: Fields) -> c.Operation:
    duration = fields.number("duration", 0, MAX_MILLISECONDS, _SWIPE_MS)
    if "start" in fields or "end" in fields:
        if "direction" in fields or "from" in fields:
            raise fields.node.error("`swipe` takes `start` and `end`, or a `direction`; remove one of the two")
        return c.Drag(read_exact_point(fields, "start"), read_exact_point(fields, "end"), duration)
    direction = fields.choice("direction", DIRECTIONS)
    if "from" not in fields:
        return c.Drag(SWIPE_STARTS[direction], direction, duration)
    origin = Fields(fields["from"], fields.scope, "from", (*SELECTOR_KEYS, "point", *COMMON_KEYS), "text")
    start = read_point(origin, "point") if "point" in origin else CENTER
    return c.Drag(start, direction, duration, required_selector(origin))


def _scroll_until(fields: Fields) -> c.Operation:
    fields.number("visibilityPercentage", 0, 100, 100)  # Android reports only a widget's visible part, so it is met
    return c.ScrollUntil(
        read_selector(fields["element"], fields.scope, "element"),
        fields.choice("direction", DIRECTIONS) if "direction" in fields else "down",
        fields.number("timeout", 0, MAX_MILLISECONDS, 20_000),
        10 * (100 - fields.number("speed", 0, 100, 40)) + 1,
        fields.flag("centerElement"),
    )


def _wait_until(fields: Fields) -> c.Operation:
    if "visible" not in fields and "notVisible" not in fields:
        raise fields.node.error("`extendedWaitUntil` waits for nothing; add `visible` or `notVisible`")
    timeout = fields.number("timeout", 0, MAX_MILLISECONDS) if "timeout" in fields else None
    return c.Expect(read_condition(fields), timeout)


def _extension(any_action: Fields) -> c.Operation:
    """Any action of `gui.actions`, by its kind, with its fields as keys."""
    name = any_action.choice("do", {name: name for name in (*_ACTIONS, *_ASSERTIONS)})
    if (kind := _ACTIONS.get(name)) is None:
        return _assertion(any_action, name)
    types = _field_types(kind)
    fields = Fields(any_action.node, any_action.scope, kind.kind, ("do", *types, "approximate", *COMMON_KEYS), "do")
    values = {
        name: _argument(fields, name, hint)
        for name, hint in types.items()
        if name != "target" and (name in fields or not hasattr(kind, name))
    }
    fidelity = Fidelity.APPROXIMATE if fields.flag("approximate") else Fidelity.FAITHFUL
    if not issubclass(kind, WidgetAction):
        return c.Do(kind(**values), fidelity, is_exact=True)
    target = Fields(fields["target"], fields.scope, "target", (*SELECTOR_KEYS, "point"), "text")
    recorded = read_comment(fields.node.source_line)
    action = kind(recorded[0] if recorded else c.NO_TARGET, **values)
    if "point" in target and selector_in(target) is None:
        return c.Touch(action, None, read_point(target, "point"), fidelity)
    if "point" in target:
        raise target["point"].error("a `target` is a point or a selector; remove one of the two")
    return c.Touch(action, required_selector(target), None, fidelity)


def _assertion(any_action: Fields, name: str) -> c.Operation:
    """What Maestro has no assertion for."""
    fields = Fields(any_action.node, any_action.scope, name, ("do", *_ASSERTIONS[name], *COMMON_KEYS), "do")
    if name == "assert-no-spinner":
        return c.Expect(c.Condition(no_spinner=True))
    if name == "assert-sent-once":
        return c.Expect(c.Condition(sent_once=fields.text("request")))
    return c.Expect(c.Condition(sent=c.Sent(fields.text("request"), fields.maybe_text("with"), name == "assert-sent")))


def _field_types(kind: type[Action]) -> dict[str, Any]:
    return {name: hint for name, hint in typing.get_type_hints(kind).items() if name != "kind"}


def _argument(fields: Fields, name: str, hint: Any) -> object:
    if hint is bool:
        fields.text(name)
        return fields.flag(name)
    if hint is int:
        return fields.number(name, *_RANGES.get(name, (-(2**31), 2**31 - 1)))
    if hint is str:
        return fields.text(name)
    if typing.get_origin(hint) is tuple:
        return tuple(Fields(item, fields.scope, name, [name], name).text(name) for item in fields.items(name))
    return fields.choice(name, {choice: choice for choice in typing.get_args(hint)})


def _always(action: Action) -> Callable[[Fields], c.Operation]:
    return lambda _: c.Do(action)


_EXTENSION_KEYS = dict.fromkeys(name for kind in _ACTIONS.values() for name in _field_types(kind))
READERS = {
    "launchApp": Reader(_launch, ("appId", "clearState", "clearKeychain", "stopApp", "permissions"), "appId"),
    "stopApp": Reader(_always(actions.Stop()), ("appId",), "appId"),
    "killApp": Reader(_always(actions.Kill()), ("appId",), "appId"),
    "clearState": Reader(_always(actions.ClearState()), ("appId",), "appId"),
    "tapOn": Reader(partial(_tap, actions.Tap), _TAP_KEYS, "text"),
    "doubleTapOn": Reader(partial(_tap, actions.DoubleTap), _TAP_KEYS, "text"),
    "longPressOn": Reader(partial(_tap, actions.LongTap), _TAP_KEYS, "text"),
    "inputText": Reader(lambda fields: c.Do(actions.TypeText(fields.text("text"))), ("text",), "text"),
    "eraseText": Reader(
        lambda fields: c.Do(actions.EraseText(fields.number("charactersToErase", 0, MAX_ERASED, 50))),
        ("charactersToErase",),
        "charactersToErase",
    ),
    "pressKey": Reader(_press_key, ("key",), "key"),
    "back": Reader(_always(actions.PressKey("back"))),
    "hideKeyboard": Reader(_always(actions.HideKeyboard())),
    "scroll": Reader(lambda _: c.Drag(CENTER, "up", _SWIPE_MS)),
    "scrollUntilVisible": Reader(
        _scroll_until, ("element", "direction", "timeout", "speed", "visibilityPercentage", "centerElement", _SETTLE)
    ),
    "swipe": Reader(_swipe, ("direction", "start", "end", "from", "duration", _SETTLE)),
    "setOrientation": Reader(
        lambda fields: c.Do(actions.Rotate(fields.choice("orientation", c.ORIENTATIONS))),
        ("orientation",),
        "orientation",
    ),
    "openLink": Reader(_open_link, ("link", "autoVerify", "browser"), "link"),
    "assertVisible": Reader(lambda fields: c.Expect(c.Condition(required_selector(fields))), SELECTOR_KEYS, "text"),
    "assertNotVisible": Reader(
        lambda fields: c.Expect(c.Condition(not_visible=required_selector(fields))), SELECTOR_KEYS, "text"
    ),
    "extendedWaitUntil": Reader(_wait_until, ("visible", "notVisible", "timeout")),
    "waitForAnimationToEnd": Reader(
        lambda fields: c.AwaitStill(fields.number("timeout", 0, MAX_MILLISECONDS, 15_000)), ("timeout",)
    ),
    "droidsweep": Reader(_extension, ("do", *_EXTENSION_KEYS, "with", "approximate"), "do"),
}
