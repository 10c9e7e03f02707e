"""Finds the window that the user would act on, and waits until it has settled."""

import contextlib
import re
import time
from typing import NamedTuple

from uiautomator2 import Selector

from droidsweep.apk.app import App
from droidsweep.device.adb import replies
from droidsweep.device.adb.automation import Automation, CallFailed
from droidsweep.device.adb.link import Link, line
from droidsweep.device.adb.logwatch import LogWatch
from droidsweep.device.adb.replies import Activity, Surface
from droidsweep.device.adb.timing import Timing
from droidsweep.gui.hierarchy import MAX_DEPTH, Bounds, Unreadable, Window, front_window, parse_dump
from droidsweep.gui.trace import Failure, Observation
from droidsweep.gui.tree import Tree

# The system's prompts and pickers, which are part of using an app. Any other app in front means that ours was left.
_COMPANIONS = re.compile(r"android|.*\.(permissioncontroller|packageinstaller|documentsui|intentresolver|photopicker)"
                         r"|.*\.providers\.media(\.module)?|com\.lbe\.security\.miui")  # fmt: skip
_PERMISSION_PROMPTS = (".GrantPermissionsActivity", ".ReviewPermissionsActivity")
_MOST_COVERS = 6  # one over another
_HIDDEN_CHARACTER = re.compile(r"(?<!\.)(?:\.\.)+(?!\.)")
_MOST_RESTORED = 12
_DUMPS_IF_UNCHANGED = 3  # an app may take a moment to begin to react
_MIN_OVERLAP = 0.3
_KEY_BACK, _KEY_SHIFT = 4, 59


class _Reading(NamedTuple):
    activity: Activity | None
    tree: Tree | None
    is_ours: bool  # the app or a companion is in front, even if it shows no tree yet
    failures: tuple[Failure, ...]
    cover: Surface | None = None


class Screen:
    def __init__(self, link: Link, automation: Automation, log: LogWatch, timing: Timing, is_phone: bool) -> None:
        self.keyboard_is_up = False
        self.status_bar_bottom = 0
        self._link = link
        self._automation = automation
        self._log = log
        self._timing = timing
        self._is_phone = is_phone
        self._xml = ""
        self._windows: list[Window] = []

    def observe(self, app: App, *, settle: bool = True, launching: bool = False) -> Observation:
        if settle:
            reading, settled = self._settle(app, launching)
            for _ in range(_MOST_COVERS):
                if reading.cover and not reading.failures:
                    self._close(reading.cover)
                    reading, settled = self._settle(app, launching)
            if self.keyboard_is_up and reading.is_ours and not reading.failures:  # what it covers is in no dump
                self._automation.call("pressKeyCode", _KEY_BACK)
                reading, settled = self._settle(app, launching=False)
            if reading.is_ours and not reading.tree and not reading.failures:
                reading, settled = self._provoke_anr(app)
        else:
            self._dump()
            reading, settled = self._read(app, strict=False), False
        log = self._log.entries()
        if reading.failures or not reading.tree or not reading.activity:
            return Observation(None, None, settled or bool(reading.failures), reading.failures, log=log)
        name = reading.activity.name
        activity = next((c.alias_of for c in app.components if c.name == name and c.alias_of), name)
        return Observation(self._restore_emoji(reading.tree), activity, settled, notices=self._toasts(), log=log)

    def _settle(self, app: App, launching: bool) -> tuple[_Reading, bool]:
        """Dumps the screen until two dumps in a row agree, and returns whether they did."""
        timing, began, before, dumps = self._timing, time.monotonic(), self._windows, 0
        self._dump()
        while True:
            time.sleep(timing.quiet)
            previous, dumps = self._windows, dumps + 1
            self._dump()
            waited = time.monotonic() - began
            still = self._windows == previous and (self._windows != before or dumps >= _DUMPS_IF_UNCHANGED)
            if not (still or self._log.has_news or waited > timing.settle):
                continue
            reading = self._read(app, strict=waited <= timing.settle)
            if reading.failures or reading.cover or (reading.tree and (still or waited > timing.settle)):
                return reading, still
            if reading.is_ours:  # starting up, or hung
                if waited > (timing.timeout if launching else timing.settle):
                    return reading, False
            elif (waited > timing.settle) if launching or not reading.activity else (dumps >= _DUMPS_IF_UNCHANGED):
                return reading, reading.activity is not None

    def _close(self, cover: Surface) -> None:
        """Closes a system window over the app. A warning of `AppWarnings` needs its OK, or it keeps coming back."""
        if (cover.package, cover.type) == ("android", "PHONE"):
            with contextlib.suppress(CallFailed):
                self._automation.call("click", Selector(resourceId="android:id/button1", packageName="android"))
        else:
            self._link.run("am", "broadcast", "-a", "android.intent.action.CLOSE_SYSTEM_DIALOGS")

    def _provoke_anr(self, app: App) -> tuple[_Reading, bool]:
        """Sends a key to an app that gives no tree: Android reports a hang only once some input has waited."""
        self._automation.call("pressKeyCode", _KEY_SHIFT)
        return self._settle(app, launching=True)

    def _dump(self) -> None:
        try:
            xml = self._automation.call("dumpWindowHierarchy", False, MAX_DEPTH - 1) or ""
            if xml != self._xml:  # the roots come in any order
                self._windows = sorted(window for window in parse_dump(xml) if window.package != "com.android.systemui")
        except (CallFailed, Unreadable):  # a window went away under the dump
            xml, self._windows = "", []
        self._xml = xml

    def _read(self, app: App, *, strict: bool) -> _Reading:
        output = self._link.script([line("pidof", app.package), "dumpsys window windows", self._log.mark()])
        pids = {int(word) for word in output.partition("\n")[0].split() if word.isdecimal()}
        failures = self._log.failures(app.package, pids)
        visible = replies.surfaces(output)
        self.keyboard_is_up = any(surface.type == "INPUT_METHOD" for surface in visible)
        self.status_bar_bottom = next((s.frame[3] for s in visible if s.type == "STATUS_BAR" and not s.focusable), 0)
        if cover := replies.cover(visible, app.package):
            return _Reading(None, None, False, failures, cover)
        front = replies.front_surface(visible)
        activity = (
            front.activity if front else replies.resumed_activity(self._link.run("dumpsys", "activity", "activities"))
        )
        if activity is None or not (activity.package == app.package or self._is_companion(activity)):
            return _Reading(activity, None, False, failures)
        return _Reading(activity, self._tree(front, activity.package, app, strict), True, failures)

    def _is_companion(self, activity: Activity) -> bool:
        """Whether it is a system prompt or picker to go on in. On a phone, only a permission prompt is safe."""
        is_allowed = not self._is_phone or activity.name.endswith(_PERMISSION_PROMPTS)
        return is_allowed and bool(_COMPANIONS.fullmatch(activity.package))

    def _tree(self, front: Surface | None, package: str, app: App, strict: bool) -> Tree | None:
        """The front window's tree. The dump does not say which root that is, so it is matched by its bounds."""
        roots, foreign = [window for window in self._windows if window.package == package], package != app.package
        if not roots or (front and front.type == "APPLICATION_STARTING"):
            return None
        if front is None or not any(front.frame):
            return front_window(roots).tree(foreign=foreign)
        frame = front.frame
        root = max(roots, key=lambda window: _overlap(window.bounds, frame))
        if strict and _overlap(root.bounds, frame) < _MIN_OVERLAP:  # the dump may lag behind a new window
            return None
        return root.tree(floating=None if front.type == "BASE_APPLICATION" else True, foreign=foreign)

    def _restore_emoji(self, tree: Tree) -> Tree:
        """Asks `getText` for texts in which the dump has two dots for each character beyond 16 bits."""
        damaged = [position for position, widget in enumerate(tree) if _HIDDEN_CHARACTER.search(widget.text)]
        if not damaged:
            return tree
        widgets = list(tree)
        for position in damaged[:_MOST_RESTORED]:
            widget = tree[position]
            pattern = _HIDDEN_CHARACTER.sub(lambda dots: "\0" * (len(dots[0]) // 2), widget.text)
            pattern = r"(?:\.\.|[^\u0000-\uffff])".join(map(re.escape, pattern.split("\0")))
            earlier = sum((other.cls, other.text) == (widget.cls, widget.text) for other in tree.widgets[:position])
            selector = Selector(className=widget.cls, textMatches=pattern, instance=earlier)
            with contextlib.suppress(CallFailed):
                widgets[position] = widget._replace(text=self._automation.call("getText", selector) or widget.text)
        return Tree(widgets)

    def _toasts(self) -> tuple[str, ...]:
        if (toast := self._automation.call("getLastToast")) is None:
            return ()
        self._automation.call("clearLastToast")
        return (toast,)


def _overlap(one: Bounds, other: Bounds) -> float:
    """The share of both rectangles' hull that both cover."""
    left, top, right, bottom = zip(one, other, strict=True)
    common = max(0, min(right) - max(left)) * max(0, min(bottom) - max(top))
    return common / max(1, (max(right) - min(left)) * (max(bottom) - min(top)))
