"""The device port, on one leased emulator or phone."""

import base64
import contextlib
import io
import time
from collections.abc import Callable, Iterator, Sequence

from PIL import Image

from droidsweep.apk.app import App
from droidsweep.base.errors import BadInput
from droidsweep.device.adb.automation import Automation, CallFailed
from droidsweep.device.adb.changes import SettingsChanges
from droidsweep.device.adb.control import AppControl
from droidsweep.device.adb.gate import Gate
from droidsweep.device.adb.gated_copy import OLDEST_API
from droidsweep.device.adb.health import Facts
from droidsweep.device.adb.input import Input
from droidsweep.device.adb.install import install
from droidsweep.device.adb.lease import Lease
from droidsweep.device.adb.link import Link
from droidsweep.device.adb.logwatch import LogWatch
from droidsweep.device.adb.screen import Screen
from droidsweep.device.adb.timing import Timing
from droidsweep.device.port import DeviceLost, Environment, Profile
from droidsweep.device.settings import Phone
from droidsweep.gui import actions as a
from droidsweep.gui.actions import BoundAction, Fidelity
from droidsweep.gui.trace import Observation
from droidsweep.gui.tree import Tree

_FONT_SCALE, _ROTATION = "system font_scale", "system user_rotation"
_WHILE_IN_USE: dict[str, object] = {
    "system accelerometer_rotation": 0,
    "global window_animation_scale": 0,
    "global transition_animation_scale": 0,
    "global animator_duration_scale": 0,
    "global hide_error_dialogs": 1,
    "global stay_on_while_plugged_in": 7,
    "secure immersive_mode_confirmations": "confirmed",  # or a notice covers an app that goes full screen
}
_QUARTER_TURNS = {"portrait": 0, "landscape": 1, "reverse-portrait": 2, "reverse-landscape": 3}
_ACTIONS = (
    a.Tap, a.DoubleTap, a.LongTap, a.SetText, a.Scroll, a.SetNumber, a.SelectItem, a.MoveSeekBar,
    a.TapPoint, a.Swipe, a.TypeText, a.EraseText, a.PressKey, a.HideKeyboard, a.Wait,
    a.Launch, a.Stop, a.Kill, a.ClearState, a.PauseResume, a.StopStart, a.Relaunch, a.ProcessDeath, a.LowMemory,
    a.Upgrade, a.OpenLink, a.SendIntent, a.Hold, a.Release,
    a.Rotate, a.SetPermission, a.SetNetwork, a.SetDarkMode, a.SetFontScale, a.SetLocale, a.SetTimeZone,
)  # fmt: skip
_LOWEST_API = {a.Hold: OLDEST_API, a.Release: OLDEST_API, a.Relaunch: 26, a.SetTimeZone: 28, a.SetDarkMode: 29,
               a.SetLocale: 33}  # fmt: skip
_AFTER_RELEASE_MS = 500  # the work shows nothing on screen for settling to wait for


class AdbDevice:
    def __init__(self, link: Link, facts: Facts, lease: Lease, timing: Timing, on_close: Callable[[], None]) -> None:
        """From here on it owns the lease, and calls `on_close` once, even if it fails to open."""
        self.profile = Profile("adb", facts.api, min(facts.size), max(facts.size), _supported(link, facts), link.serial)
        self._link, self._lease, self._timing = link, lease, timing
        self._upright = int(facts.size[0] > facts.size[1])  # the quarter turns that make a tablet stand up
        self._rotation = self._upright
        self._api = facts.api
        self._control: AppControl | None = None
        self._gate = Gate(link)
        self._env = Environment()
        self._shown = Observation(None, None)
        self._lost = False
        self._closing = contextlib.ExitStack()
        self._closing.callback(lease.release)
        self._closing.callback(on_close)
        try:
            with self._recording_loss():
                self._open(facts)
        except BaseException:
            self.close()
            raise

    def _open(self, facts: Facts) -> None:
        link, timing = self._link, self._timing
        self._automation = self._closing.enter_context(contextlib.closing(Automation(link, timing.timeout)))
        self._log = self._closing.enter_context(contextlib.closing(LogWatch(link, timing.timeout)))
        self._changes = SettingsChanges(link, self._lease.journal)
        self._screen = Screen(link, self._automation, self._log, timing, facts.is_phone)
        self._input = Input(link, self._automation, self._screen, facts.dpi)
        self._closing.callback(self._restore)

    def install(self, app: App, *, keep_data: bool = False) -> AppControl:
        if self._control is None or self._control.app != app:
            with self._recording_loss():
                if self._control:
                    self._control.stop()
                install(self._link, app, self._api, self._timing.slow, keep_data=keep_data)
            self._control = AppControl(self._link, app, self._timing)
        return self._control

    def reset(self, app: App, env: Environment) -> Observation:
        require_phone(env.phone, self._api)
        with self._recording_loss():
            build = self._gate.build_for(app)
        control, self._env = self.install(build), env
        with self._recording_loss():
            control.wipe(env)
            self._changes.set_network(True)
            self._apply_phone(control)
            self._rotation = self._upright
            self._changes.put(_WHILE_IN_USE | {_ROTATION: self._rotation, _FONT_SCALE: float(env.phone.font_scale)})
            # Home, so that nothing that an earlier trace opened lies under the app.
            self._link.script(["input keyevent KEYCODE_WAKEUP KEYCODE_HOME", "wm dismiss-keyguard"])
            self._automation.call("clearLastToast")
            self._log.forget()
            control.launch()
            return self._observe(control, launching=True)

    def perform(self, action: BoundAction, fidelity: Fidelity, *, settle: bool = True) -> Observation:
        assert self._control is not None, "reset comes first"
        with self._recording_loss():
            try:
                launching = self._send_by_shell(self._control, action.action)
                if launching is None:
                    self._send_input(self._control, action)
            except _AppFailed:
                return self._shown
            return self._observe(self._control, settle=settle, launching=bool(launching))

    def upgrade(self, app: App) -> Observation:
        assert self._control is not None, "reset comes first"
        with self._recording_loss():
            self._input.press("home")  # so that the app saves what it saves when it is left
        control = self.install(app, keep_data=True)
        with self._recording_loss():
            control.launch()
            return self._observe(control, launching=True)

    def expect(self, app: App, sites: Sequence[str]) -> None:
        self._gate.expect(app, sites)

    def hold(self, site: str) -> None:
        with self._recording_loss():
            self._gate.hold(site)

    def release(self, site: str) -> Observation:
        with self._recording_loss():
            self._gate.release(site)
        return self.perform(BoundAction(a.Wait(_AFTER_RELEASE_MS)), Fidelity.FAITHFUL)

    def screenshot(self) -> bytes | None:
        """None for a window that forbids it."""
        with self._recording_loss(), contextlib.suppress(CallFailed):
            if jpeg := self._automation.call("takeScreenshot", 1, 90):
                png = io.BytesIO()
                Image.open(io.BytesIO(base64.b64decode(jpeg))).save(png, "PNG", compress_level=3)
                return png.getvalue()
        return None

    def close(self) -> None:
        self._closing.pop_all().close()

    def _apply_phone(self, control: AppControl) -> None:
        if self._api >= _LOWEST_API[a.SetDarkMode]:
            self._changes.set_dark_mode(self._env.phone.dark_mode)
        self._configure(control, a.SetLocale())
        self._configure(control, a.SetTimeZone())

    def _observe(self, control: AppControl, *, settle: bool = True, launching: bool = False) -> Observation:
        self._shown = self._screen.observe(control.app, settle=settle, launching=launching)
        if self._shown.failures:  # or Android would bring back the activity below, or leave a hung one in front
            control.stop()
        if self._shown.tree is None:  # at an upright launcher, SystemUI moves the rotation lock to upright
            self._changes.put({_ROTATION: self._rotation})
        return self._shown

    def _observe_between_gestures(self, control: AppControl) -> Tree | None:
        if self._observe(control).failures:
            raise _AppFailed
        return self._shown.tree

    def _send_input(self, control: AppControl, bound: BoundAction) -> None:
        """Sends touches or keys. With another app in front, which could be the dialler, nothing is sent."""
        if (tree := self._shown.tree) is None:
            return
        match bound.action:
            case a.WidgetAction() as action if bound.position is not None:
                self._input.on_widget(action, tree, bound.position, lambda: self._observe_between_gestures(control))
            case a.TapPoint(x, y, style):
                self._input.tap(x, y, style)
            case a.Swipe() as swipe:
                self._input.swipe(swipe)
            case a.TypeText(text):
                self._input.type(text)
            case a.EraseText(count):
                self._input.erase(count)
            case a.PressKey(key):
                self._input.press(key)
            case a.HideKeyboard():
                self._input.hide_keyboard()

    def _send_by_shell(self, control: AppControl, action: a.Action) -> bool | None:
        """Performs an action that is no input, and returns whether it starts the app; None for input."""
        match action:
            case a.Launch():
                control.launch()
                return True
            case a.StopStart() | a.Kill() | a.ProcessDeath():
                return self._leave(control, action)
            case a.OpenLink(url):
                return control.open_link(url)
            case a.SendIntent():
                return control.send(action) and action.to == "activity"
            case a.SetPermission(permission, granted):
                control.set_permission(permission, granted)
                if not granted and self._shown.tree:
                    control.launch()
                    return True
            case a.Stop():
                control.stop()
            case a.ClearState():
                control.wipe(self._env)
                self._configure(control, a.SetLocale())  # an app's language is part of its data
            case a.PauseResume():
                control.cover_briefly()
            case a.Relaunch():
                control.relaunch()
            case a.LowMemory():
                control.trim_memory()
            case a.Wait(duration_ms):
                time.sleep(duration_ms / 1000)
            case _:
                return False if self._configure(control, action) else None
        return False

    def _leave(self, control: AppControl, action: a.Action) -> bool:
        self._input.press("home")
        self._observe_between_gestures(control)
        if not isinstance(action, a.StopStart):
            control.kill_in_background()
        if comes_back := not isinstance(action, a.Kill):
            control.launch()
        return comes_back

    def _configure(self, control: AppControl, action: a.Action) -> bool:
        """Performs a change of settings. False if the action is none."""
        match action:
            case a.Rotate(orientation):
                self._rotation = (_QUARTER_TURNS[orientation] + self._upright) % 4
                self._changes.put({_ROTATION: self._rotation})
            case a.SetFontScale(percent):
                self._changes.put({_FONT_SCALE: percent / 100})
            case a.SetDarkMode(enabled):
                self._changes.set_dark_mode(enabled)
            case a.SetLocale(locale):
                self._changes.set_locale(control.app.package, locale or self._env.phone.locale)
            case a.SetTimeZone(zone):
                self._changes.set_time_zone(zone or self._env.phone.time_zone)
            case a.SetNetwork(connected):
                self._changes.set_network(connected)
            case _:
                return False
        return True

    @contextlib.contextmanager
    def _recording_loss(self) -> Iterator[None]:
        try:
            yield
        except DeviceLost as error:
            if not self._lost:
                self._lost = True
                self._lease.record_loss(str(error))
            raise

    def _restore(self) -> None:
        """Undoes our changes to the device. On a lost one that is left to the journal's next reader."""
        if not self._lost:
            with contextlib.suppress(DeviceLost):
                if self._control:
                    self._control.stop()
                self._gate.remove()
                self._changes.restore()
                self._input.restore_clipboard()


class _AppFailed(Exception):
    """The app died in the middle of an action of several gestures."""


def require_phone(phone: Phone, api: int) -> None:
    """Raises BadInput for a setting that adb cannot make at that level."""
    for key, action in ("locale", a.SetLocale), ("time_zone", a.SetTimeZone), ("dark_mode", a.SetDarkMode):
        if getattr(phone, key) and api < _LOWEST_API[action]:
            raise BadInput(f"adb can set phone.{key} only from API {_LOWEST_API[action]}, and the device has {api}")


def _supported(link: Link, facts: Facts) -> frozenset[tuple[str, Fidelity]]:
    lacking = {cls for cls, api in _LOWEST_API.items() if facts.api < api}
    if facts.is_phone and (":" in link.serial or "._tcp" in link.serial):  # it would cut our own line
        lacking.add(a.SetNetwork)
    return frozenset((cls.kind, Fidelity.FAITHFUL) for cls in _ACTIONS if cls not in lacking)
