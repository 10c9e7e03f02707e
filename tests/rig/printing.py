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


class Window(NamedTuple):
    title: str
    type: str
    package: str
    tree: Tree
    activity: str | None = None
    focusable: bool = True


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
    if phone.keyboard:
        keys = panel(height * 2 // 3, height)
        found.append(Window("InputMethod", "INPUT_METHOD", "com.android.inputmethod.latin", keys, focusable=False))
    if tree is None:
        return [*found, _of_activity(LAUNCHER, f"{LAUNCHER}.Launcher", panel(0, height))]
    found.append(_of_activity(PROMPTS if tree.foreign else phone.app.package, phone.shown.activity, tree))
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
            f"    mAttrs={{(0,0)(fillxfill) sim={{adjust=pan}} ty={window.type} fmt=TRANSLUCENT",
            f"      fl={'' if window.focusable else 'NOT_FOCUSABLE '}SPLIT_TOUCH HARDWARE_ACCELERATED}}",
            f"    mBaseLayer=21000 mSubLayer=0    mToken={record or 'WindowToken{b83 type=2000}'}",
            *([f"    mActivityRecord={record}"] if record else []),
            "    mViewVisibility=0x0 mHaveFrame=true mObscured=false",
            "    mHasSurface=true isReadyForDisplay()=true mWindowRemovalAllowed=false",
            f"    Frames: parent=[0,0][0,0] display=[0,0][0,0] frame={_bounds(window.tree[0])} last=[0,0][0,0]",
            "    mForceSeamlesslyRotate=false seamlesslyRotate: pending=null    isOnScreen=true",
            "    isVisible=true",
        ]
    focus = next(window for window in windows(phone) if window.focusable)
    return "\n".join([*lines, "", f"  mCurrentFocus=Window{{c0ffee u0 {focus.title}}}", "  mSystemBooted=true", ""])


def hierarchy(phone, max_depth):
    """As uiautomator2's server writes it: the roots come out of a hash set, and a blocked app has none."""
    shown = [window for window in windows(phone) if not (phone.blocked and window.activity)]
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
