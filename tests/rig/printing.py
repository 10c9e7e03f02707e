"""What Android prints: hierarchy dumps, `dumpsys window windows` and log entries."""

import functools
import random
import re
import time
from typing import NamedTuple
from xml.sax.saxutils import escape

from droidsweep.gui.tree import Flag, Tree, Widget

LAUNCHER = "com.android.launcher3"
PROMPTS = "com.android.permissioncontroller"
STATUS_BAR = 24

_FLAGS = {
    "checkable": Flag.CHECKABLE,
    "checked": Flag.CHECKED,
    "clickable": Flag.CLICKABLE,
    "enabled": Flag.ENABLED,
    "focusable": Flag.FOCUSABLE,
    "focused": Flag.FOCUSED,
    "scrollable": Flag.SCROLLABLE,
    "long-clickable": Flag.LONG_CLICKABLE,
    "password": Flag.PASSWORD,
    "selected": Flag.SELECTED,
}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufdd0-\ufddf\ufffe\uffff]")
_ENTITIES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
_LONGEST_ENTRY = 4000
_TYPE_NUMBERS = {
    "BASE_APPLICATION": 1,
    "APPLICATION": 2,
    "APPLICATION_SUB_PANEL": 1002,
    "STATUS_BAR": 2000,
    "PHONE": 2002,
    "SYSTEM_ALERT": 2003,
    "INPUT_METHOD": 2011,
    "STATUS_BAR_SUB_PANEL": 2017,
    "NAVIGATION_BAR": 2019,
}


class Window(NamedTuple):
    title: str
    type: str
    package: str
    tree: Tree
    activity: str | None = None
    focusable: bool = True
    visible: bool = True


def windows(phone):
    """Topmost first."""
    (width, height), tree = phone.size, phone.shown.tree

    def panel(top, bottom, text=""):
        return Tree([Widget(-1, "android.widget.FrameLayout", text=text, top=top, right=width, bottom=bottom)])

    system = "com.android.systemui"
    found = [
        Window("NavigationBar0", "NAVIGATION_BAR", system, panel(height - 24, height), focusable=False),
        Window("StatusBar", "STATUS_BAR", system, panel(0, STATUS_BAR, time.strftime("%X")), focusable=False),
    ]
    if phone.cover:
        found.append(Window(phone.cover, "SYSTEM_ALERT", "android", panel(height // 3, height // 2)))
    if tree and phone.explains_full_screen:
        found.append(Window("ImmersiveModeConfirmation", "STATUS_BAR_SUB_PANEL", system, panel(0, height // 3)))
    found += [Window(title, "PHONE", "android", panel(height // 3, height // 2, "OK")) for title in phone.warnings]
    if phone.keyboard_has_window:
        keys, latin = panel(height * 2 // 3, height), "com.android.inputmethod.latin"
        found.append(Window("InputMethod", "INPUT_METHOD", latin, keys, focusable=False, visible=phone.keyboard))
    if phone.foreign:
        return [*found, _of_activity(*phone.foreign.split("/"), panel(0, height, "Foreign"))]
    if tree is None:
        return [*found, _of_activity(LAUNCHER, f"{LAUNCHER}.Launcher", panel(0, height))]
    front = _of_activity(PROMPTS if tree.foreign else phone.app.package, phone.shown.activity, tree)
    if phone.field is not None:  # the handle under the text cursor
        handle = {"title": "PopupWindow:5c1", "type": "APPLICATION_SUB_PANEL", "tree": panel(100, 144)}
        found.append(front._replace(**handle, focusable=False))
    found.append(front)
    if tree.floating and phone.backdrop:
        found.append(_of_activity(phone.app.package, phone.shown.activity, phone.backdrop))
    return found


def _of_activity(package, name, tree):
    short = name.removeprefix(package) if name.startswith(f"{package}.") else name
    kind = "APPLICATION" if tree.floating else "BASE_APPLICATION"
    return Window(f"{package}/{name}", kind, package, tree, f"{package}/{short}")


def window_dump(phone):
    """In the words of Android 13, whose records have a stray brace."""
    lines = ["WINDOW MANAGER WINDOWS (dumpsys window windows)"]
    for number, window in enumerate(windows(phone)):
        record = f"ActivityRecord{{5a1 u0 {window.activity}}} t9}}" if window.activity else None
        lines += [
            f"  Window #{number} Window{{{number:x}c0ffee u0 {window.title}}}:",
            "    mDisplayId=0 rootTaskId=1 mSession=Session{1e0 1084:u0a10138} mClient=android.os.BinderProxy@99f",
            f"    mOwnerUid=10138 showForAllUsers=false package={window.package} appop=NONE",
            f"    mAttrs={{(0,0)(fillxfill) sim={{adjust=pan}} {_type_and_flags(window, phone.style)}}}",
            f"    mBaseLayer=21000 mSubLayer=0    mToken={record or 'WindowToken{b83 type=2000}'}",
            *([f"    mActivityRecord={record}"] if record else []),
            "    mViewVisibility=0x0 mHaveFrame=true mObscured=false",
            "    mHasSurface=true isReadyForDisplay()=true mWindowRemovalAllowed=false",
            f"    Frames: parent=[0,0][0,0] display=[0,0][0,0] frame={_bounds(window.tree[0])} last=[0,0][0,0]",
            "    mForceSeamlesslyRotate=false seamlesslyRotate: pending=null    isOnScreen=true",
            f"    isVisible={str(window.visible).lower()}",
        ]
    focus = next(window for window in windows(phone) if window.focusable)
    return "\n".join([*lines, "", f"  mCurrentFocus=Window{{c0ffee u0 {focus.title}}}", "  mSystemBooted=true", ""])


def _type_and_flags(window, style):
    number, bits = _TYPE_NUMBERS[window.type], 0x81810100 if window.focusable else 0x1800008
    names = f"{'' if window.focusable else 'NOT_FOCUSABLE '}SPLIT_TOUCH HARDWARE_ACCELERATED"
    if window.type.endswith("_BAR"):  # these lines are not indented like the rest
        names += f"\n      paramsForRotation={{(0,0)(fillx66) ty={window.type}\n  fl={names}\n  bhv=DEFAULT}}"
    return {
        "names": f"ty={window.type} fmt=TRANSLUCENT\n      fl={names}",
        "samsung": f"ty={number} fmt=TRANSLUCENT\n      fl={bits:x}\n      pfl=10008858",
        "nougat": f"ty={number} fl=#{bits:x} pfl=0x20008",
    }[style]


def hierarchy(phone, max_depth):
    """As uiautomator2's server writes it: the roots come out of a hash set, and a blocked app has none.

    Nor has an app under a modal warning.
    """
    is_mute = phone.blocked or phone.warnings or phone.explains_full_screen
    shown = [window for window in windows(phone) if window.visible and not (is_mute and window.activity)]
    lines = ["<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>", f'<hierarchy rotation="{phone.rotation}">']
    for window in random.sample(shown, len(shown)):
        lines.append(_root(window, max_depth))
    return "\r\n".join([*lines, "</hierarchy>"])


@functools.lru_cache(maxsize=32)
def _root(window, max_depth):
    return "\r\n".join(_node(window, 0, 1, max_depth))


def text_of(widget):
    return widget.text or (widget.hint if widget.has(Flag.EDITABLE) else "")


def _node(window, position, depth, max_depth):
    widget = window.tree[position]
    values = {"index": window.tree.indices[position], "text": text_of(widget), "resource-id": widget.resource_id}
    values |= {"class": widget.cls, "package": window.package, "content-desc": widget.description}
    values |= {name: str(widget.has(bit)).lower() for name, bit in _FLAGS.items()}
    values |= {"visible-to-user": "true", "bounds": _bounds(widget), "drawing-order": 0, "hint": widget.hint}
    indent = "  " * depth
    yield f"{indent}<node " + " ".join(f'{name}="{_attribute(value)}"' for name, value in values.items()) + ">"
    for child in window.tree.children[position] if depth <= max_depth else ():
        yield from _node(window, child, depth + 1, max_depth)
    yield f"{indent}</node>"


def _attribute(value):
    """The server puts a dot for each half of a surrogate pair."""
    return escape(re.sub("[\U00010000-\U0010ffff]", "..", _NOT_IN_XML.sub(".", str(value))), _ENTITIES)


def _bounds(widget):
    return f"[{widget.left},{widget.top}][{widget.right},{widget.bottom}]"


def log_entry(pid, level, tag, text):
    prefix = f"{time.strftime('%m-%d %H:%M:%S')}.000 {pid:5} {pid:5} {level} {tag:8}: "
    return "".join(f"{prefix}{line[:_LONGEST_ENTRY]}\n" for line in text.rstrip("\n").split("\n"))


def failure(seen, package, pid):
    """The process, level, tag and text with which Android logs it."""
    if seen.kind == "anr":
        return 600, "E", "ActivityManager", anr(package, None, pid)
    if seen.kind == "native":
        return pid, "F", "libc", f"Fatal signal 11 (SIGSEGV), code 1 in tid {pid} (main), pid {pid} ({package[-15:]})"
    stack = re.sub(r"\AFATAL EXCEPTION.*\n(Process: .*\n)?", "", seen.raw)
    return pid, "E", "AndroidRuntime", f"FATAL EXCEPTION: main\nProcess: {package}, PID: {pid}\n{stack}"


def anr(package, activity, pid):
    where = f" ({package}/{activity})" if activity else ""
    return f"ANR in {package}{where}\nPID: {pid}\nReason: Input dispatching timed out\nLoad: 0.5 / 0.4 / 0.3"
