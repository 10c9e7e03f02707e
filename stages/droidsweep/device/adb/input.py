"""Touches and keys, as real input events."""

import time
from collections.abc import Callable

from uiautomator2 import Selector

from droidsweep.device.adb.automation import Automation
from droidsweep.device.adb.link import Link
from droidsweep.device.adb.screen import Screen
from droidsweep.gui import actions as a
from droidsweep.gui.tree import Flag, Tree, Widget

KEY_CODES: dict[a.Key, int] = {
    "home": 3,
    "back": 4,
    "dpad-up": 19,
    "dpad-down": 20,
    "dpad-left": 21,
    "dpad-right": 22,
    "dpad-center": 23,
    "volume-up": 24,
    "volume-down": 25,
    "tab": 61,
    "enter": 66,
    "backspace": 67,
    "menu": 82,
    "search": 84,
}
_HOLD_MS = {"single": 40, "double": 20, "long": 1100}  # the longest setting of the long-press delay is a second
_BETWEEN_TAPS_S = 0.05  # Android takes a second tap within 40 ms for a bounce
_STEP_MS = 5  # between two points of a swipe
_DRAG_STEPS = 25
_TRACK_INSET_DP = 16  # of a seek bar in the Material themes
_MOST_TYPED = 100
_MOST_KEYS = 200  # in one command
_MOST_PAGES = 100

Look = Callable[[], Tree | None]


class Input:
    def __init__(self, link: Link, automation: Automation, screen: Screen, dpi: int) -> None:
        self._link = link
        self._call = automation.call
        self._screen = screen
        self._dpi = dpi
        self._clipboard: str | None = None  # what it held before we first used it

    def on_widget(self, action: a.WidgetAction, tree: Tree, position: int, look: Look) -> None:
        """`look` waits for the screen to settle, for the actions that take several gestures."""
        widget = tree[position]
        match action:
            case a.Tap():
                self.tap(*widget.center)
            case a.DoubleTap():
                self.tap(*widget.center, "double")
            case a.LongTap():
                self.tap(*widget.center, "long")
            case a.SetText(text=text):
                self._set_text(widget, text, look)
            case a.Scroll(direction=direction):
                self._scroll(widget, direction)
            case a.SetNumber(steps=steps):
                for _ in range(abs(steps)):
                    self.tap(*_within(widget, 0.5, 0.85 if steps > 0 else 0.15))
                    look()  # a tap during the picker's animation would only stop it
            case a.MoveSeekBar(percent=percent):
                inset = _TRACK_INSET_DP * self._dpi // 160 if 0 < percent < 100 else 0
                track = widget._replace(left=widget.left + inset, right=widget.right - inset)
                self._drag(widget.center, _within(track, percent / 100, 0.5))
            case a.SelectItem(index=index) if widget.cls.endswith("Spinner"):
                self.tap(*widget.center)
                if (popup := look()) and (lists := [p for p, w in enumerate(popup) if w.cls.endswith("ListView")]):
                    self._select(popup, lists[0], index, look)
            case a.SelectItem(index=index):
                self._select(tree, position, index, look)

    def tap(self, x: int, y: int, style: str = "single") -> None:
        self._call("click", x, y, _HOLD_MS[style])
        if style == "double":
            time.sleep(_BETWEEN_TAPS_S)
            self._call("click", x, y, _HOLD_MS[style])

    def swipe(self, swipe: a.Swipe) -> None:
        steps = max(2, swipe.duration_ms // _STEP_MS)
        self._call("swipe", swipe.x1, self._below_status_bar(swipe.y1), swipe.x2, swipe.y2, steps)

    def press(self, key: a.Key) -> None:
        if key == "back":
            self.hide_keyboard()
        self._call("pressKeyCode", KEY_CODES[key])

    def hide_keyboard(self) -> None:
        if self._screen.keyboard_is_up:
            self._call("pressKeyCode", KEY_CODES["back"])

    def erase(self, count: int) -> None:
        for done in range(0, count, _MOST_KEYS):
            self._link.run("input", "keyevent", *[KEY_CODES["backspace"]] * min(_MOST_KEYS, count - done))

    def type(self, text: str) -> None:
        """Types ASCII text as keys, and pastes other text. Both pass through the field's filters."""
        if text.isascii() and text.isprintable() and len(text) <= _MOST_TYPED and "%s" not in text:
            if text:
                self._link.run("input", "text", text.replace(" ", "%s"))
            return
        if self._clipboard is None:
            self._clipboard = self._call("getClipboard") or ""
        self._call("setClipboard", None, text)
        if self._call("getClipboard") == text:
            self._call("pasteClipboard")
        else:  # some vendors keep the shell from the clipboard
            self._call("setText", Selector(focused=True), text)

    def restore_clipboard(self) -> None:
        if self._clipboard is not None:
            self._call("setClipboard", None, self._clipboard)

    def _set_text(self, field: Widget, text: str, look: Look) -> None:
        if not field.has(Flag.FOCUSED):
            self.tap(*field.center)
            focused = [(widget.cls, widget.resource_id) for widget in look() or () if widget.has(Flag.FOCUSED)]
            if not field.has(Flag.FOCUSABLE) or (field.cls, field.resource_id) not in focused:
                return  # it is a button in disguise, and keys would go elsewhere
        if field.text or field.has(Flag.PASSWORD):
            self._call("clearInputText")
        self.type(text)

    def _scroll(self, widget: Widget, direction: a.Direction) -> None:
        near, far = (0.85, 0.15) if direction in ("down", "right") else (0.15, 0.85)
        if direction in ("up", "down"):
            self._drag(_within(widget, 0.5, near), _within(widget, 0.5, far))
        else:
            self._drag(_within(widget, near, 0.5), _within(widget, far, 0.5))

    def _drag(self, start: tuple[int, int], end: tuple[int, int]) -> None:
        """Drags, and rests before lifting, since a fling would go a different distance each time."""
        self._call("swipePoints", [start[0], self._below_status_bar(start[1]), *end, *end], _DRAG_STEPS)

    def _below_status_bar(self, y: int) -> int:
        """Moves a swipe's start off the status bar, where it would pull down the quick settings."""
        return max(y, self._screen.status_bar_bottom + 1)

    def _select(self, tree: Tree, position: int, index: int, look: Look) -> None:
        """Taps a list's row. A dump shows only the rows on screen, so they are counted page by page from the top."""
        path = tree.path(position)

        def turn(page: Tree, direction: a.Direction) -> Tree | None:
            self._scroll(page[position], direction)
            after = look()
            is_there = after is not None and position < len(after) and after.path(position) == path
            return after if is_there and after != page else None

        for _ in range(2):  # the second time, with an index that is known to exist
            for _ in range(_MOST_PAGES):
                if (earlier := turn(tree, "up")) is None:
                    break
                tree = earlier
            first = 0
            for _ in range(_MOST_PAGES):
                rows = tree.children[position]
                if index < first + len(rows):
                    self.tap(*tree[rows[index - first]].center)
                    return
                if (later := turn(tree, "down")) is None:
                    break
                first, tree = first + _rows_passed(tree, later, position), later
            if not (total := first + len(tree.children[position])):
                return
            index %= total


def _rows_passed(before: Tree, after: Tree, position: int) -> int:
    old, new = ([tree.label(row) for row in tree.children[position]] for tree in (before, after))
    # A row at an edge may be cut, and then lacks its label.
    overlaps = (n for n in range(len(old)) if all(x == y or not (x and y) for x, y in zip(old[n:], new, strict=False)))
    return next(overlaps, len(old))


def _within(widget: Widget, across: float, down: float) -> tuple[int, int]:
    x = widget.left + round((widget.right - 1 - widget.left) * across)
    return x, widget.top + round((widget.bottom - 1 - widget.top) * down)
