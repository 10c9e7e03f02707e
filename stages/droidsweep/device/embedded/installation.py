"""One build on the embedded device: its files, and the JVM that runs it."""

import re
import secrets
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from droidsweep.apk.app import App
from droidsweep.base.scratch import ScratchFolder
from droidsweep.device.embedded.fit import loadable
from droidsweep.device.embedded.jvm import Jvm, Reply, scratch_in
from droidsweep.device.embedded.preparation import prepare
from droidsweep.device.embedded.restarts import Restarts
from droidsweep.device.embedded.sandbox import Confinement
from droidsweep.device.port import DeviceLost, Environment
from droidsweep.failures.limits import MARK
from droidsweep.gui.log import LogEntry
from droidsweep.gui.trace import Failure, Observation
from droidsweep.gui.tree import Tree, Widget
from droidsweep.http.gateway import Gateway

Files = Literal["empty", "kept", "saved"]

_SNAPSHOT = "saved"
# What a phone would not show, in a stack trace that the app printed itself.
_HOST_FRAME = re.compile(
    r"\tat (\S+/)?(droidsweep\.host|org\.(robolectric|htmlunit)|java\.lang\.invoke)\..*\n?|\$\$robo\$\$\w+\$"
)
# The JVM's last words, unless it was in Android's own native library.
_NATIVE_CRASH = re.compile(r"^# C +(?:\[(?!runtime\.library)([^+\]]+)|0x)", re.MULTILINE)
_RESETS_PER_MEMORY_CHECK = 10
_MAX_RESIDENT_BYTES = 1_100_000_000
_MAX_GROWTH = 1.4  # an app that needs more from the start may grow to so many times its size at the first check


class Installation:
    """Its JVM starts at the first reset, and is replaced when the app hangs it or has leaked too much."""

    def __init__(self, app: App, api: int, confinement: Confinement, gateway: Gateway | None) -> None:
        self.app = app
        self.has_saved = False
        self.restarts = Restarts()
        self._api = api
        self._confinement = confinement
        self._gateway = gateway
        self._folder = ScratchFolder()
        self._jvm: Jvm | None = None
        self._env = Environment()
        self._trees: dict[int, Tree] = {}
        self._resets = 0  # of the present JVM
        self._max_resident = _MAX_RESIDENT_BYTES
        self._must_restart = self._is_closed = False

    def reset(self, env: Environment, files: Files, **options: object) -> Observation:
        if self._needs_new_jvm():
            self.end_jvm()
        self._env, fresh = env, self._jvm is None
        self._start_jvm()
        reply = self.send(self._reset_command(files) | options)
        if "restart" in reply and not fresh and not options:  # the host found out while it ended the app's last run
            return self.reset(env, files)
        return self.observe(reply)

    def save_data(self) -> None:
        self.observe(self.send({"do": "save", "saved": _SNAPSHOT}))
        self.has_saved = True

    def take_over(self, old: "Installation") -> Observation:
        """Resets with the data and the time that `old` has now, and does not launch the app.

        Only the confined JVMs copy files, which an app may have replaced by links. A rename follows none.
        """
        name = f"upgrade-{secrets.token_hex(8)}"
        old.observe(old.send({"do": "kill", "settle": True}))  # if that hangs its JVM, the next command starts another
        old.observe(saved := old.send({"do": "save", "saved": name}))
        self._start_jvm()
        try:
            (old._scratch / name).rename(self._scratch / name)
        except OSError as error:
            raise DeviceLost(f"the embedded device could not move the app's data: {error.strerror}") from error
        env = replace(old._env, cold=old._env.cold or self.restarts.has_fallen_back)
        return self.reset(env, "saved", saved=name, once=True, launch=False, now=saved.get("now", 0))

    def send(self, command: dict[str, Any]) -> Reply:
        try:
            if self._jvm is None:  # the app hung the last one, and the trace goes on
                self._start_jvm().send(self._reset_command("kept"))
            reply = self._start_jvm().send(command)
        except BaseException as error:  # an interrupt too, since the reply would be taken for that of the next command
            self.end_jvm()
            if isinstance(error, DeviceLost) and (crash := self._native_crash(error)):
                return {"settled": True, "dead": True, "failure": ["crash", crash]}
            raise
        self._must_restart |= "restart" in reply
        if "ended" in reply:
            self.end_jvm()
        return reply

    def observe(self, reply: Reply) -> Observation:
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
            requests=self._gateway.take_requests() if self._gateway else (),
            log=tuple(LogEntry(level, tag, _HOST_FRAME.sub("", text)) for level, tag, text in reply.get("log", ())),
        )

    def end_jvm(self) -> None:
        jvm, self._jvm = self._jvm, None
        self._must_restart, self._resets, self._max_resident = False, 0, _MAX_RESIDENT_BYTES
        if jvm is not None:
            jvm.close()

    def close(self) -> None:
        self._is_closed = True
        self.end_jvm()
        self._folder.cleanup()

    @property
    def _scratch(self) -> Path:
        return scratch_in(Path(self._folder.name))

    def _reset_command(self, files: Files) -> dict[str, Any]:
        setup = {"permissions": self._env.permissions, "seed": self._env.seed % 2**63, "cold": self._env.cold}
        width, height = self._env.phone.pixels
        own = {"locale": "en-US", "time_zone": "UTC", "width": width, "height": height}
        phone = own | self._env.phone.model_dump(exclude_none=True)
        return {"do": "reset", "files": files, "saved": _SNAPSHOT, "launch": files != "kept", "phone": phone, **setup}

    def _native_crash(self, error: DeviceLost) -> str | None:
        """A report of the device limit, if the JVM died in the app's own native code."""
        if not loadable(self.app) or not (found := _NATIVE_CRASH.search(str(error))):
            return None
        limit = f"java.lang.Error: {MARK} its native code crashed in {found[1] or 'an unknown place'}"
        return f"FATAL EXCEPTION: main\nProcess: {self.app.package}\n{limit}\n"

    def _needs_new_jvm(self) -> bool:
        self._resets += 1
        if self._must_restart or self._jvm is None or self._resets % _RESETS_PER_MEMORY_CHECK:
            return self._must_restart
        resident = self._jvm.resident_bytes()
        if self._resets == _RESETS_PER_MEMORY_CHECK:
            self._max_resident = max(self._max_resident, int(resident * _MAX_GROWTH))
        return resident > self._max_resident

    def _start_jvm(self) -> Jvm:
        if self._is_closed:
            raise DeviceLost("the embedded device is closed")
        if self._jvm is None:
            prepared = prepare(self.app, self._api)
            folder = Path(self._folder.name)
            self._jvm = Jvm(
                prepared.image, self.app, prepared.translation.jar, folder, self._confinement, self._gateway
            )
        return self._jvm
