"""What is done to the app from outside, through `am` and `pm`."""

import time

from droidsweep.apk.app import App
from droidsweep.base.errors import BadInput
from droidsweep.device.adb.link import ALLOW_DEBUGGING, Link, line
from droidsweep.device.adb.replies import refusal
from droidsweep.device.adb.timing import Timing
from droidsweep.device.port import DeviceLost, Environment
from droidsweep.gui.actions import SendIntent

_ICON = ("-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER")
_START_AS_THE_LAUNCHER = ("am", "start", *_ICON, "-f", "0x10200000", "-n")
_VERBS = {"activity": "start", "receiver": "broadcast", "service": "startservice"}
_POLL_S = 0.2


class AppControl:
    def __init__(self, link: Link, app: App, timing: Timing) -> None:
        self.app = app
        self._link = link
        self._timing = timing
        self._runtime_permissions: list[str] | None = None

    def wipe(self, env: Environment) -> None:
        """Clears the app's data, which also stops it and revokes its permissions, and applies the policy."""
        package = self.app.package
        output = self._link.run("pm", "clear", package)
        if "SecurityException" in output:
            raise BadInput(f"{self._link.serial} does not let adb clear an app's data; {ALLOW_DEBUGGING}")
        if "Success" not in output:
            raise DeviceLost(f"{self._link.serial} could not clear {package} ({output.strip()[:200]})")
        if env.permissions == "grant":
            self._grant_all()
        elif env.permissions == "deny":
            self._link.script(
                [line("pm", "set-permission-flags", package, p, "user-fixed") for p in self.app.permissions]
            )

    def launch(self) -> None:
        """Starts the app, without -W, which can wait for ever on an app that dies as it starts."""
        package = self.app.package
        if refusal(self._link.run(*_START_AS_THE_LAUNCHER, f"{package}/{self.app.launcher}")):
            # The app has switched its icon to another alias. `monkey` would find it too, but unlocks the rotation.
            icons = self._link.run("cmd", "package", "query-activities", "--components", *_ICON, package).split()
            if icon := next((name for name in icons if name.startswith(f"{package}/")), None):
                self._link.run(*_START_AS_THE_LAUNCHER, icon)

    def relaunch(self) -> None:
        """Recreates the activities, whatever changes they handle, by saying that the app's resources changed."""
        self._link.run("am", "update-appinfo", 0, self.app.package)

    def stop(self) -> None:
        self._link.run("am", "force-stop", self.app.package)

    def kill_in_background(self) -> None:
        """Kills the process, with retries: `am kill` spares one that has not yet stopped, or that runs a service."""
        deadline = time.monotonic() + self._timing.settle
        attempt = [line("am", "kill", self.app.package), line("pidof", self.app.package)]
        while self._link.script(attempt).strip() and time.monotonic() < deadline:
            time.sleep(_POLL_S)

    def cover_briefly(self) -> None:
        """Pauses and resumes the app with the system's chooser, which is translucent and closes at once if empty."""
        self._link.run("am", "start", "-a", "android.intent.action.CHOOSER")

    def open_link(self, url: str) -> bool:
        """Whether the app took it. No other app is offered the link."""
        return not refusal(
            self._link.run("am", "start", "-a", "android.intent.action.VIEW", "-d", url, self.app.package)
        )

    def send(self, intent: SendIntent) -> bool:
        """Whether it was delivered. The shell may not send protected broadcasts, nor reach what is not exported."""
        words = ["-n", f"{self.app.package}/{intent.component}"]
        for flag, value in ("-a", intent.action), ("-d", intent.data), ("-t", intent.mime_type):
            words += [flag, value] if value else []
        words += [word for category in intent.categories for word in ("-c", category)]
        words += [word for extra in intent.extras for word in ("--es", *extra.partition("=")[::2])]
        return not refusal(self._link.run("am", _VERBS[intent.to], *words, timeout=self._timing.slow))

    def set_permission(self, permission: str, granted: bool) -> None:
        self._link.run("pm", "grant" if granted else "revoke", self.app.package, permission)

    def trim_memory(self) -> None:
        self._link.run("am", "send-trim-memory", self.app.package, "RUNNING_CRITICAL")

    def _grant_all(self) -> None:
        """Grants the runtime permissions. They are those for which `pm grant` prints nothing."""
        package = self.app.package
        if self._runtime_permissions is None:
            asked = self.app.permissions
            self._runtime_permissions = [p for p in asked if not self._link.run("pm", "grant", package, p).strip()]
        elif self._runtime_permissions:
            self._link.script([line("pm", "grant", package, p) for p in self._runtime_permissions])
