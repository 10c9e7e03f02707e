"""Reads each of Maestro's plain commands, and the `droidsweep` command."""

import re
import typing
from collections.abc import Callable
from functools import partial
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from droidsweep.flows import commands as c
from droidsweep.flows.fields import Fields, unknown
from droidsweep.flows.geometry import CENTER, DIRECTIONS, SWIPE_STARTS, read_point
from droidsweep.flows.permissions import GROUPS, IOS_ONLY, POLICIES, Policy
from droidsweep.flows.phone import read_setting
from droidsweep.flows.random_text import RANDOM_TEXTS
from droidsweep.flows.recorded import read_comment, read_exact_point
from droidsweep.flows.selector import (
    COMMON_KEYS,
    SELECTOR_KEYS,
    Selector,
    read_selector,
    required_selector,
    selector_in,
)
from droidsweep.flows.variables import Pending
from droidsweep.gui import actions
from droidsweep.gui.actions import KINDS, Action, Fidelity, WidgetAction

MAX_MILLISECONDS = 3_600_000
MAX_ERASED = 1_000_000
MAX_RANDOM = 10_000  # characters
_SWIPE_MS = 400
_FALSE = re.compile(r"|false|undefined|null|[+-]?0*\.?0+\.?", re.IGNORECASE)
_NOT_TEXT = re.compile(r"true|false|-?[0-9.]+")  # as an argument of `launchApp`, Maestro sends these typed
_SWITCH = {"enabled": True, "disabled": False}
_NO_AI, _NO_LOCATION = "droidsweep runs no AI command", "droidsweep cannot set the device's location"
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
    return c.Condition(visible, not_visible, ("true" not in fields or _is_true(fields, "true")) and is_android)


def _is_true(fields: Fields, key: str) -> bool:
    return not _FALSE.fullmatch(fields.text(key, unset="undefined").strip())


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


def _permissions(fields: Fields) -> dict[str, Policy]:
    table = fields.table("permissions")
    permissions: dict[str, Policy] = {}
    for name in table.texts():
        if name in GROUPS or name == "all" or "." in name:
            permissions[name] = table.choice(name, POLICIES)
        elif name not in IOS_ONLY:
            raise unknown(table[name], "permission", name, ["all", *GROUPS])
    return permissions


def _launch(fields: Fields) -> c.Operation:
    permissions = None if fields.table("permissions").node.value is None else _permissions(fields)
    extras = tuple(map("=".join, (arguments := fields.table("arguments")).texts().items()))
    launch = c.LaunchApp(fields.flag("clearState"), fields.flag("stopApp", True), permissions, extras=extras)
    typed = (
        name for name in arguments.texts() if arguments[name].is_bare and _NOT_TEXT.fullmatch(str(arguments[name]))
    )
    name = next(typed, None)
    return c.Impossible(f"droidsweep passes only text as `arguments`, which `{name}` is not") if name else launch


def _copy_text(fields: Fields) -> c.Operation:
    fields.scope.external.quoted[text := fields.text("text")] = None
    return c.Copy(text)


def _run_expression(fields: Fields) -> c.Operation:
    fields.text("script")
    return c.Define()


def _type_random(name: str, fields: Fields) -> c.Operation:
    length = fields.number("length", -MAX_RANDOM, MAX_RANDOM, 0)
    return c.TypeRandom(name, length if length > 0 else 8)


def _take_screenshot(fields: Fields) -> c.Operation:
    name = fields.text("path")
    path = PureWindowsPath(name)  # which takes both kinds of slash
    if not isinstance(name, Pending) and (path.anchor or ".." in path.parts or not path.name or not name.isprintable()):
        raise fields["path"].error(f"`{fields['path']}` must name a file within the folder of screenshots")
    return c.TakeScreenshot(f"{path.as_posix()}.png", _crop(fields))


def _match_screenshot(fields: Fields) -> c.Operation:
    name, percent = fields.text("path"), fields.maybe_text("thresholdPercentage") or "95"
    if not (is_pending := isinstance(percent, Pending)) and not re.fullmatch(r"[0-9]{1,3}(\.[0-9]+)?", percent):
        raise fields["thresholdPercentage"].error("`thresholdPercentage` takes a number, such as 95")
    has_suffix = re.search(r"(?i)\.(png|jpe?g|gif|bmp|tiff)$", name)
    return c.MatchScreenshot(name if has_suffix else f"{name}.png", _crop(fields), 0 if is_pending else float(percent))


def _crop(fields: Fields) -> Selector | None:
    return read_selector(fields["cropOn"], fields.scope, "cropOn") if "cropOn" in fields else None


def _named_action(fields: Fields) -> c.Operation:
    names = ("back", "hideKeyboard", "scroll", "clearKeychain", "pasteText")
    return fields.choice("action", {name: READERS[name] for name in names}).read(fields)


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
        timeout if (timeout := fields.number("timeout", -MAX_MILLISECONDS, MAX_MILLISECONDS, -1)) >= 0 else 20_000,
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
        return read_setting(fields, name) if name in ("locale", "time_zone") else fields.text(name)
    if typing.get_origin(hint) is tuple:
        return tuple(Fields(item, fields.scope, name, [name], name).text(name) for item in fields.items(name))
    return fields.choice(name, {choice: choice for choice in typing.get_args(hint)})


def _always(action: Action) -> Callable[[Fields], c.Operation]:
    return lambda _: c.Do(action)


def _fixed(operation: c.Operation, *keys: str) -> Reader:
    """A command whose keys change nothing."""
    return Reader(lambda _: operation, keys, next(iter(keys), None))


_EXTENSION_KEYS = dict.fromkeys(name for kind in _ACTIONS.values() for name in _field_types(kind))
READERS = {
    "launchApp": Reader(
        _launch, ("appId", "clearState", "clearKeychain", "stopApp", "permissions", "arguments"), "appId"
    ),
    "setPermissions": Reader(lambda fields: c.SetPermissions(_permissions(fields)), ("permissions", "appId")),
    "stopApp": Reader(_always(actions.Stop()), ("appId",), "appId"),
    "killApp": Reader(_always(actions.Kill()), ("appId",), "appId"),
    "clearState": Reader(_always(actions.ClearState()), ("appId",), "appId"),
    "tapOn": Reader(partial(_tap, actions.Tap), _TAP_KEYS, "text"),
    "doubleTapOn": Reader(partial(_tap, actions.DoubleTap), _TAP_KEYS, "text"),
    "longPressOn": Reader(partial(_tap, actions.LongTap), _TAP_KEYS, "text"),
    "inputText": Reader(lambda fields: c.Do(actions.TypeText(fields.text("text"))), ("text",), "text"),
    **{name: Reader(partial(_type_random, name), ("length",), "length") for name in RANDOM_TEXTS},
    "copyTextFrom": Reader(lambda fields: c.Copy(required_selector(fields)), SELECTOR_KEYS, "text"),
    "setClipboard": Reader(_copy_text, ("text",), "text"),
    "pasteText": _fixed(c.Paste()),
    "eraseText": Reader(
        lambda fields: c.Do(actions.EraseText(fields.number("charactersToErase", 0, MAX_ERASED, 50))),
        ("charactersToErase",),
        "charactersToErase",
    ),
    "pressKey": Reader(_press_key, ("key",), "key"),
    "back": Reader(_always(actions.PressKey("back"))),
    "hideKeyboard": Reader(_always(actions.HideKeyboard())),
    "hide keyboard": Reader(_always(actions.HideKeyboard())),
    "action": Reader(_named_action, ("action",), "action"),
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
    "setAirplaneMode": Reader(
        lambda fields: c.Do(actions.SetNetwork(not fields.choice("value", _SWITCH))), ("value",), "value"
    ),
    "toggleAirplaneMode": _fixed(c.Toggle(actions.SetNetwork)),
    "setDarkMode": Reader(
        lambda fields: c.Do(actions.SetDarkMode(fields.choice("value", _SWITCH))), ("value",), "value"
    ),
    "toggleDarkMode": _fixed(c.Toggle(actions.SetDarkMode)),
    "assertDarkMode": _fixed(c.Expect(c.Condition(dark_mode=True))),
    "assertLightMode": _fixed(c.Expect(c.Condition(dark_mode=False))),
    "openLink": Reader(_open_link, ("link", "autoVerify", "browser"), "link"),
    "assertVisible": Reader(lambda fields: c.Expect(c.Condition(required_selector(fields))), SELECTOR_KEYS, "text"),
    "assertNotVisible": Reader(
        lambda fields: c.Expect(c.Condition(not_visible=required_selector(fields))), SELECTOR_KEYS, "text"
    ),
    "assertTrue": Reader(
        lambda fields: c.Expect(c.Condition(possible=_is_true(fields, "condition"))), ("condition",), "condition"
    ),
    "evalScript": Reader(_run_expression, ("script",), "script"),
    "takeScreenshot": Reader(_take_screenshot, ("path", "cropOn"), "path"),
    "assertScreenshot": Reader(_match_screenshot, ("path", "cropOn", "thresholdPercentage"), "path"),
    "clearKeychain": _fixed(c.Define()),  # only iOS has one
    "startRecording": _fixed(c.Define(), "path"),
    "stopRecording": _fixed(c.Define()),
    "setLocation": _fixed(c.Impossible(_NO_LOCATION), "latitude", "longitude"),
    "travel": _fixed(c.Impossible(_NO_LOCATION), "points", "speed"),
    "addMedia": _fixed(c.Impossible("droidsweep cannot add files to the device's gallery"), "files"),
    "assertWithAI": _fixed(c.Impossible(_NO_AI), "assertion"),
    "assertNoDefectsWithAI": _fixed(c.Impossible(_NO_AI)),
    "extractTextWithAI": _fixed(c.Impossible(_NO_AI), "query", "outputVariable"),
    "extendedWaitUntil": Reader(_wait_until, ("visible", "notVisible", "timeout")),
    "waitForAnimationToEnd": Reader(
        lambda fields: c.AwaitStill(fields.number("timeout", 0, MAX_MILLISECONDS, 15_000)), ("timeout",)
    ),
    "droidsweep": Reader(_extension, ("do", *_EXTENSION_KEYS, "with", "approximate"), "do"),
}
