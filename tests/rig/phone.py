"""Android's state around the `Device` that runs the app: packages, settings, the keyboard and the log."""

import contextlib
import itertools
import threading
import time
from pathlib import Path

from droidsweep.device.embedded.jvm import disk_in
from droidsweep.device.port import Environment
from droidsweep.gui import actions as a
from droidsweep.gui.actions import BoundAction, Fidelity, Target
from droidsweep.gui.trace import Observation
from droidsweep.gui.tree import Flag
from tests.rig import printing

ORIENTATIONS = ("portrait", "landscape", "reverse-portrait", "reverse-landscape")
SETTINGS = {
    "system accelerometer_rotation": "1",
    "system user_rotation": "0",
    "global window_animation_scale": "1.0",
    "global transition_animation_scale": "1.0",
    "global stay_on_while_plugged_in": "0",
    "global wifi_on": "1",
    "global mobile_data": "0",
}
OLD_TARGET = "DeprecatedTargetSdkVersionDialog"
_WARNS_BELOW_TARGET = 28
_NOTICEABLE_S = 0.2  # a longer pause between requests passes on the device's virtual clock too


class Phone:
    def __init__(self, device, apps, *, physical=False, api=None):
        self.device = device
        self.apps = apps
        self.physical = physical
        self.api = api or device.profile.api
        self.dpi = 320  # as the embedded device has it
        self.lock = threading.RLock()
        self.files = {}
        self.installed = {}  # package -> the app, and its APKs' paths
        self.settings = dict(SETTINGS)
        self.night = "no"
        self.app_locale, self.time_zone = "", "GMT"
        self.granted, self.fixed = set(), set()  # permissions
        self.clipboard = self.toast = None
        self.keyboard = False
        self.keyboard_has_window = False  # it keeps one for a while after it is hidden
        self.app = self.pid = None  # the app whose data the device holds, and its process
        self.app_rotation = 0
        self.shown = Observation(None, None)
        self.backdrop = None  # the activity's own window, under a dialog
        self.log = []
        self.log_readers = []

        self.received = []  # shell commands and calls, each as a tuple of words
        self.unknown = []  # those that no phone would have understood
        self.on_call = lambda method: None  # may return an error's name, which the call then fails with

        self.booted = True
        self.install_error = None  # what `pm install-commit` prints
        self.free_bytes = 1 << 32
        self.other_client = False  # holds UiAutomation
        self.blocked = False  # the app's main thread is, until input has waited for it
        self.cover = None  # the title of a system dialog
        self.cover_stays = False  # it ignores CLOSE_SYSTEM_DIALOGS
        self.warns_of = []  # the titles of AppWarnings' dialogs for this app, other than for its target SDK
        self.warnings, self.accepted = [], set()  # those that show, and those whose OK was pressed
        self.immersive = False  # the app hides the system bars
        self.style = "names"  # of a window's flags and type; or "samsung", or "nougat"
        self.foreign = None  # another app's activity over the app, as "package/class"
        self.launcher = None  # the alias that the app has switched its icon to
        self.user = 0  # the one in front
        self.other_profiles = set()  # the packages that have data in a work profile
        self.guards_settings = False  # as Xiaomi's and Oppo's do until a developer option is set
        self.install_warning = None

        self._tap = None
        self._pids = itertools.count(4000)
        self._last_request = time.monotonic()

    @property
    def size(self):
        width, height = self.device.profile.width, self.device.profile.height
        return (height, width) if self.rotation % 2 else (width, height)

    @property
    def rotation(self):
        return int(self.settings["system user_rotation"])

    @property
    def explains_full_screen(self):
        return self.immersive and self.settings.get("secure immersive_mode_confirmations") != "confirmed"

    @property
    def data_setting(self):
        """With several SIMs, each has its own."""
        return "global mobile_data" + self.settings.get("global multi_sim_data_call", "")

    @property
    def field(self):
        """The position of the field that has the focus."""
        wanted = Flag.FOCUSED | Flag.EDITABLE
        return next((p for p, widget in enumerate(self.shown.tree or ()) if widget.flags & wanted == wanted), None)

    def write_log(self, pid, level, tag, text):
        entry = printing.log_entry(pid, level, tag, text)
        self.log.append(entry)
        for reader in self.log_readers:
            reader(entry)

    def show_to_app(self, path):
        """Apps can see /data/local/tmp. Only an embedded device has a disk to put it on."""
        folder = next((build._folder for build in getattr(self.device, "_builds", ())), None)
        if folder and path.startswith("/data/local/tmp/"):
            file = disk_in(Path(folder.name)) / path[1:]
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(self.files[path]) if path in self.files else file.unlink(missing_ok=True)

    def wipe(self):
        self.stop()
        self.app = None
        self.granted, self.fixed = set(), set()
        self.warnings, self.accepted = [], set()

    def stop(self):
        if self.pid:
            self.perform(a.Stop())
        self.pid, self.blocked = None, False

    def start(self, app, action):
        """After a wipe the device is reset, and that launches the app."""
        self.pid = self.pid or next(self._pids)
        due = [OLD_TARGET] * (app.target_sdk < _WARNS_BELOW_TARGET <= self.api) + self.warns_of
        self.warnings = [title for title in due if title not in self.accepted]
        if self.app and self.app != app and self.app.package == app.package:  # installed over it, with its data kept
            self.app = app
            self._see(self.device.upgrade(app))
        elif self.app != app:
            self.app, self.app_rotation = app, self.rotation
            self._see(self.device.reset(app, Environment("deny" if self.fixed else "grant" if self.granted else "ask")))
            for changed in self._conditions():
                self.perform(changed)
            if isinstance(action, a.Launch):
                return
            self.perform(a.Stop())
        self._turn()
        self.perform(action)

    def perform(self, action, position=None):
        if self.app and (action.kind, Fidelity.FAITHFUL) in self.device.profile.supported:
            self._see(self.device.perform(BoundAction(action, position), Fidelity.FAITHFUL))

    def touch(self, x, y, style):
        """A tap is kept back until the next request, since a second one may come before the app has reacted."""
        tap = a.TapPoint(x, y, style)
        if style == "single" and self._tap == tap:
            self._tap = a.TapPoint(x, y, "double")
        else:
            self.catch_up()
            self._tap = tap

    def catch_up(self):
        tap, self._tap = self._tap, None
        if tap:
            self.input(tap)

    def input(self, action, position=None):
        if self.blocked:
            self.write_log(600, "E", "ActivityManager", printing.anr(self.app.package, self.shown.activity, self.pid))
        elif action == a.PressKey("back") and self.keyboard:
            self.keyboard = False
            self.perform(a.HideKeyboard())
        elif self.shown.tree and not (self.cover or self.warnings or self.foreign) and action:
            self.perform(action, position)
            if action == a.PressKey("home"):  # the launcher is upright, and SystemUI moves the lock to match
                self.settings["system user_rotation"] = "0"
            if isinstance(action, a.TapPoint) and self.field is not None:
                widget = self.shown.tree[self.field]
                self.keyboard |= widget.left <= action.x < widget.right and widget.top <= action.y < widget.bottom
                self.keyboard_has_window |= self.keyboard

    def scroll(self, x1, y1, x2, y2):
        """A drag with no fling, which a `Swipe` cannot say. Returns whether anything under it scrolls that way."""
        sideways = abs(x2 - x1) > abs(y2 - y1)
        direction = ("right" if x2 < x1 else "left") if sideways else ("down" if y2 < y1 else "up")
        for position, widget in reversed(list(enumerate(self.shown.tree or ()))):
            is_under = widget.left <= x1 < widget.right and widget.top <= y1 < widget.bottom
            if is_under and widget.has(Flag.SCROLLABLE) and widget.has(Flag.HORIZONTAL) == sideways:
                self.input(a.Scroll(Target.of(self.shown.tree, position), direction), position)
                return True
        return False

    def replace_text(self, text):
        if (position := self.field) is not None:
            self.input(a.SetText(Target.of(self.shown.tree, position), text), position)

    @contextlib.contextmanager
    def request(self, *, is_tap=False):
        """Requests take turns."""
        with self.lock:
            pause = time.monotonic() - self._last_request
            if not is_tap:
                self.catch_up()
                if pause > _NOTICEABLE_S and self.pid:
                    self.perform(a.Wait(int(pause * 1000)))
            yield
            self._last_request = time.monotonic()

    def put(self, name, value):
        """None deletes it. As on Android, only a value that is put takes effect."""
        old = self.settings.pop(name, None)
        if value is None:
            return
        self.settings[name] = value
        if name == "system user_rotation" and self.shown.tree:
            self._turn()
        if name == "system font_scale" and float(value) != float(old or 1):
            self.perform(a.SetFontScale(round(float(value) * 100)))

    def _turn(self):
        """The app follows the lock, once it is in front."""
        if self.rotation != self.app_rotation and self.settings["system accelerometer_rotation"] == "0":
            self.app_rotation = self.rotation
            self.perform(a.Rotate(ORIENTATIONS[self.rotation]))

    def _conditions(self):
        """How the settings differ from those of a device that was just reset."""
        percent = round(float(self.settings.get("system font_scale", 1)) * 100)
        changes = (
            (self.rotation, a.Rotate(ORIENTATIONS[self.rotation])),
            (percent != 100, a.SetFontScale(percent)),
            (self.night == "yes", a.SetDarkMode(True)),
            (self.app_locale, a.SetLocale(self.app_locale)),
            (self.time_zone != "GMT", a.SetTimeZone(self.time_zone)),
            (self.settings["global wifi_on"] == "0", a.SetNetwork(False)),
        )
        return [action for differs, action in changes if differs]

    def _see(self, observation):
        self.shown = observation
        tree = observation.tree
        self.backdrop = self.backdrop if tree and tree.floating else tree
        self.keyboard &= self.field is not None
        self.toast = observation.notices[-1] if observation.notices else self.toast
        if not self.pid and (tree or observation.failures):
            self.pid = next(self._pids)
        for entry in observation.log if self.pid else ():
            self.write_log(self.pid, *entry)
        for failure in observation.failures:
            self.write_log(*printing.failure(failure, self.app.package, self.pid or next(self._pids)))
            self.pid = None
