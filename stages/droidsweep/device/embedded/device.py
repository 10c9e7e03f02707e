"""The embedded device: the app runs on Android's real framework in a confined child JVM. See docs/embedded.md."""

import base64
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from droidsweep.apk.app import App
from droidsweep.device.embedded.installation import Files, Installation
from droidsweep.device.embedded.jars import API_LEVELS
from droidsweep.device.embedded.preparation import Prepared, default_api, prepare
from droidsweep.device.embedded.sandbox import Confinement
from droidsweep.device.embedded.translation import translate
from droidsweep.device.port import DeviceLost, Environment, Profile
from droidsweep.gui import actions as a
from droidsweep.gui.actions import BoundAction, Fidelity, Release, WidgetAction
from droidsweep.gui.trace import Observation
from droidsweep.http.gateway import Gateway
from droidsweep.http.recording import Recording

__all__ = ["API_LEVELS", "EmbeddedDevice", "Prepared", "default_api", "prepare"]

_WIDTH, _HEIGHT = 720, 1440
_ACTIONS = (
    a.Tap, a.DoubleTap, a.LongTap, a.SetText, a.Scroll, a.SetNumber, a.SelectItem, a.MoveSeekBar,
    a.TapPoint, a.Swipe, a.TypeText, a.EraseText, a.PressKey, a.HideKeyboard, a.Wait,
    a.Launch, a.Stop, a.Kill, a.ClearState, a.PauseResume, a.StopStart, a.Relaunch, a.ProcessDeath, a.LowMemory,
    a.Upgrade, a.OpenLink, a.SendIntent, a.Hold, a.Release,
    a.Rotate, a.SetPermission, a.SetNetwork, a.SetDarkMode, a.SetFontScale, a.SetLocale, a.SetTimeZone,
    a.Reset, a.SetStorage, a.OpenNotifications, a.OpenHomeScreen, a.AwaitAlarm,
)  # fmt: skip
_APPROXIMATE = (a.LongTap, a.SetText, a.SetNumber, a.SelectItem, a.PauseResume, a.StopStart, a.Relaunch)
_SUPPORTED = frozenset(
    [(cls.kind, Fidelity.FAITHFUL) for cls in _ACTIONS] + [(cls.kind, Fidelity.APPROXIMATE) for cls in _APPROXIMATE]
)
_ON_ANSWERS = frozenset((cls.kind, Fidelity.FAITHFUL) for cls in (a.BreakRequest, a.ReleaseAnswers))
_REPLACED = "android.intent.action.MY_PACKAGE_REPLACED"
_MOST_IDLE_RESETS = 30  # then the other build's JVM gives its memory back


class EmbeddedDevice:
    """It keeps a JVM for each of the last two builds of an app, since a comparison goes back and forth."""

    def __init__(
        self,
        api: int,
        confinement: Confinement = Confinement(),  # noqa: B008  it is immutable
        recording: Recording | None = None,
    ) -> None:
        self.gateway = Gateway(recording) if recording or confinement.allow else None
        supported = _SUPPORTED | _ON_ANSWERS if self.gateway else _SUPPORTED
        self.profile = Profile(
            "embedded", api, _WIDTH, _HEIGHT, supported, online=bool(self.gateway), has_limits=True, restarts_warm=True
        )
        self._confinement = confinement
        self._builds: list[Installation] = []  # the one in use comes first
        self._idle_resets = 0
        self._settings: list[a.Action] = []  # changed since the reset; an upgrade moves the app to another JVM

    def reset(self, app: App, env: Environment) -> Observation:
        return self._begin(app, env, "empty")

    def perform(self, action: BoundAction, fidelity: Fidelity, *, settle: bool = True) -> Observation:
        if isinstance(action.action, a.OF_THE_PHONE):
            self._settings.append(action.action)
        return self._installed.restarts.perform(partial(self._perform, action, fidelity, settle))

    def _perform(self, action: BoundAction, fidelity: Fidelity, settle: bool) -> Observation:
        command: dict[str, Any] = {**vars(action.action), "do": action.action.kind, "settle": settle}
        if isinstance(action.action, a.BreakRequest) and self.gateway:
            self.gateway.break_request(action.action)
            command = {"do": "wait", "duration_ms": 0, "settle": False}
        if isinstance(action.action, WidgetAction):
            del command["target"]
            command["position"] = action.position
        if fidelity is Fidelity.APPROXIMATE:
            command["approximate"] = True
        seen = self._installed.observe(self._installed.send(command))
        return replace(seen, settled=True) if isinstance(action.action, a.BreakRequest) else seen

    def upgrade(self, app: App) -> Observation:
        old = self._installed
        for build in old, self._switch_to(app):
            build.restarts.skip_run()
        seen = self._installed.take_over(old)
        listeners = [c.name for c in app.components if c.enabled and any(_REPLACED in f.actions for f in c.filters)]
        settings, self._settings = self._settings, []
        for action in *settings, *(a.SendIntent("receiver", name, _REPLACED) for name in listeners), a.Launch():
            if not seen.failures:
                before, seen = seen, self.perform(BoundAction(action), Fidelity.FAITHFUL)
                seen = replace(seen, methods=before.methods + seen.methods, requests=before.requests + seen.requests)
        return seen

    def screenshot(self) -> bytes | None:
        return base64.b64decode(self._installed.send({"do": "screenshot"}).get("png", "")) or None

    def hold(self, site: str) -> None:
        self._installed.restarts.skip_run()
        self._installed.send({"do": "hold", "site": site})

    def release(self, site: str) -> Observation:
        return self.perform(BoundAction(Release(site)), Fidelity.FAITHFUL)

    def method_names(self, app: App) -> Sequence[str]:
        return translate(app).methods

    def save_data(self) -> None:
        self._installed.restarts.skip_run()
        self._installed.save_data()
        if self.gateway:
            self.gateway.save()

    def reset_to_saved(self, app: App, env: Environment) -> Observation | None:
        has_saved = any(build.has_saved and build.app == app for build in self._builds)
        return self._begin(app, env, "saved") if has_saved else None

    def close(self) -> None:
        builds, self._builds = self._builds, []
        for build in builds:
            build.close()

    @property
    def _installed(self) -> Installation:
        for build in self._builds:
            return build
        raise DeviceLost("the embedded device is closed, or was never reset")

    def _begin(self, app: App, env: Environment, files: Files) -> Observation:
        build, self._settings = self._switch_to(app), []
        self.profile = replace(self.profile, width=env.phone.pixels[0], height=env.phone.pixels[1])

        def reset(env: Environment) -> Observation:
            if self.gateway:
                self.gateway.reset(to_saved=files == "saved")
            return build.reset(env, files)

        seen = build.restarts.reset(reset, env)
        if self.gateway and not self.gateway.recording:  # a real server would get the same requests twice
            build.restarts.skip_run()
        return seen

    def _switch_to(self, app: App) -> Installation:
        found = next((build for build in self._builds if build.app is app or build.app == app), None)
        self._idle_resets = self._idle_resets + 1 if found and found is self._installed else 0
        others = [build for build in self._builds if build is not found]
        kept = [build for build in others[:1] if build.app.package == app.package]
        self._builds = [found or Installation(app, self.profile.api, self._confinement, self.gateway), *kept]
        for build in others[len(kept) :]:
            build.close()
        if kept and self._idle_resets == _MOST_IDLE_RESETS:
            kept[0].end_jvm()
        return self._installed
