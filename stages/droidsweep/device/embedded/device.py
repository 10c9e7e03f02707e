"""The embedded device: the app runs on Android's real framework in a confined child JVM. See docs/embedded.md."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from droidsweep.apk.app import App
from droidsweep.base.errors import BadInput
from droidsweep.base.scratch import ScratchFolder
from droidsweep.device.embedded import class_archive
from droidsweep.device.embedded.image import Image, image
from droidsweep.device.embedded.jars import API_LEVELS
from droidsweep.device.embedded.jvm import Jvm, Reply
from droidsweep.device.embedded.sandbox import Confinement
from droidsweep.device.embedded.translation import Translation, translate
from droidsweep.device.port import DeviceLost, Environment, Profile
from droidsweep.gui import actions as a
from droidsweep.gui.actions import BoundAction, Fidelity, Release, WidgetAction
from droidsweep.gui.trace import Failure, Observation
from droidsweep.gui.tree import Tree, Widget

__all__ = ["API_LEVELS", "EmbeddedDevice", "Prepared", "default_api", "prepare"]

_Files = Literal["empty", "kept", "saved"]

_WIDTH, _HEIGHT = 720, 1440
_ACTIONS = (
    a.Tap, a.DoubleTap, a.LongTap, a.SetText, a.Scroll, a.SetNumber, a.SelectItem, a.MoveSeekBar,
    a.TapPoint, a.Swipe, a.TypeText, a.EraseText, a.PressKey, a.HideKeyboard, a.Wait,
    a.Launch, a.Stop, a.Kill, a.ClearState, a.PauseResume, a.StopStart, a.Relaunch, a.ProcessDeath, a.LowMemory,
    a.OpenLink, a.SendIntent, a.Hold, a.Release,
    a.Rotate, a.SetPermission, a.SetNetwork, a.SetDarkMode, a.SetFontScale,
    a.Reset, a.SetStorage, a.OpenNotifications, a.OpenHomeScreen, a.AwaitAlarm,
)  # fmt: skip
_APPROXIMATE = (a.LongTap, a.SetText, a.SetNumber, a.SelectItem, a.PauseResume, a.StopStart, a.Relaunch)
_SUPPORTED = frozenset(
    [(cls.kind, Fidelity.FAITHFUL) for cls in _ACTIONS] + [(cls.kind, Fidelity.APPROXIMATE) for cls in _APPROXIMATE]
)
_RESETS_PER_MEMORY_CHECK = 10
_MAX_RESIDENT_BYTES = 1_600_000_000  # leaves room to grow until the next check, under a limit of 2.5 GB
_RESETS_TO_WARM_UP = 50
_MAX_GROWTH = 1.4  # of its size once warm: every run of the app leaks a little


@dataclass(frozen=True, slots=True)
class Prepared:
    image: Image
    translation: Translation

    @property
    def untranslated(self) -> int:
        """How many methods could not be translated; entering one is a device limit."""
        return len(self.translation.failed)


def default_api(app: App) -> int:
    """The oldest level that is no older than the app's target: old apps meet fewer changes of behaviour there."""
    return next((api for api in API_LEVELS if api >= max(app.target_sdk, app.min_sdk)), API_LEVELS[-1])


def prepare(app: App, api: int) -> Prepared:
    """Does the slow work that is cached afterwards: fetches, compiles and translates."""
    if app.min_sdk > api:
        remedy = f"--api {API_LEVELS[-1]}" if app.min_sdk <= API_LEVELS[-1] else "--device adb"
        raise BadInput(f"{app.package} needs API {app.min_sdk} or later, not {api}; use {remedy}")
    class_archive.build(image(api))
    return Prepared(image(api), translate(app))


class EmbeddedDevice:
    """Its JVM starts at the first reset, and is replaced when the app changes, hangs it or has leaked too much."""

    def __init__(self, api: int, confinement: Confinement = Confinement()) -> None:  # noqa: B008  it is immutable
        self.profile = Profile(
            "embedded", api, _WIDTH, _HEIGHT, _SUPPORTED, online=bool(confinement.allow), has_limits=True
        )
        self._confinement = confinement
        self._folder: ScratchFolder | None = None
        self._jvm: Jvm | None = None
        self._app: App | None = None
        self._env = Environment()
        self._trees: dict[int, Tree] = {}
        self._resets = 0  # of the present JVM
        self._max_resident = _MAX_RESIDENT_BYTES
        self._must_restart = False
        self._has_saved = False

    def reset(self, app: App, env: Environment) -> Observation:
        return self._reset(app, env, "empty")

    def perform(self, action: BoundAction, fidelity: Fidelity, *, settle: bool = True) -> Observation:
        command: dict[str, Any] = {**vars(action.action), "do": action.action.kind, "settle": settle}
        if isinstance(action.action, WidgetAction):
            del command["target"]
            command["position"] = action.position
        if fidelity is Fidelity.APPROXIMATE:
            command["approximate"] = True
        return self._observe(self._send(command))

    def screenshot(self) -> bytes | None:
        return base64.b64decode(self._send({"do": "screenshot"}).get("png", "")) or None

    def hold(self, site: str) -> None:
        self._send({"do": "hold", "site": site})

    def release(self, site: str) -> Observation:
        return self.perform(BoundAction(Release(site)), Fidelity.FAITHFUL)

    def method_names(self, app: App) -> Sequence[str]:
        return translate(app).methods

    def save_data(self) -> None:
        self._observe(self._send({"do": "save"}))
        self._has_saved = True

    def reset_to_saved(self, app: App, env: Environment) -> Observation | None:
        return self._reset(app, env, "saved") if self._has_saved and app == self._app else None

    def close(self) -> None:
        self._end_jvm()
        self._app, self._has_saved = None, False
        folder, self._folder = self._folder, None
        if folder is not None:
            folder.cleanup()

    def _reset(self, app: App, env: Environment, files: _Files) -> Observation:
        if app is not self._app and app != self._app:
            self.close()
        elif self._needs_new_jvm():
            self._end_jvm()
        self._app, self._env = app, env
        fresh = self._jvm is None
        self._start_jvm()
        reply = self._send(self._reset_command(files))
        if "worn" in reply and not fresh:  # the host found out while it ended the app's last run
            return self._reset(app, env, files)
        return self._observe(reply)

    def _reset_command(self, files: _Files) -> dict[str, Any]:
        setup = {"permissions": self._env.permissions, "seed": self._env.seed % 2**63}
        return {"do": "reset", "files": files, "launch": files != "kept", **setup}

    def _needs_new_jvm(self) -> bool:
        self._resets += 1
        if self._must_restart or self._jvm is None or self._resets % _RESETS_PER_MEMORY_CHECK:
            return self._must_restart
        resident = self._jvm.resident_bytes()
        if self._resets == _RESETS_TO_WARM_UP:
            self._max_resident = min(self._max_resident, int(resident * _MAX_GROWTH))
        return resident > self._max_resident

    def _start_jvm(self) -> Jvm:
        if self._app is None:
            raise DeviceLost("the embedded device is closed, or was never reset")
        if self._jvm is None:
            prepared = prepare(self._app, self.profile.api)
            self._folder = self._folder or ScratchFolder()
            folder = Path(self._folder.name)
            self._jvm = Jvm(prepared.image, self._app, prepared.translation.jar, folder, self._confinement)
        return self._jvm

    def _end_jvm(self) -> None:
        jvm, self._jvm = self._jvm, None
        self._must_restart, self._resets, self._max_resident = False, 0, _MAX_RESIDENT_BYTES
        if jvm is not None:
            jvm.close()

    def _send(self, command: dict[str, Any]) -> Reply:
        try:
            if self._jvm is None:  # the app hung the last one, and the trace goes on
                self._start_jvm().send(self._reset_command("kept"))
            reply = self._start_jvm().send(command)
        except BaseException:  # an interrupt too, since the reply would be taken for that of the next command
            self._end_jvm()
            raise
        self._must_restart |= "worn" in reply
        if "ended" in reply:
            self._end_jvm()
        return reply

    def _observe(self, reply: Reply) -> Observation:
        if "widgets" in reply:
            if reply["tree"] == 0:
                self._trees.clear()
            self._trees[reply["tree"]] = Tree(map(Widget._make, reply["widgets"]))
        shown = "tree" in reply and "dead" not in reply
        return Observation(
            tree=self._trees[reply["tree"]] if shown else None,
            activity=reply["activity"] if shown else None,
            settled=reply["settled"],
            failures=(Failure(*reply["failure"]),) if "failure" in reply else (),
            methods=tuple(reply.get("methods", ())),
            notices=tuple(reply.get("notices", ())),
        )
