"""Starts and stops a headless AVD through the SDK's `emulator` command."""

import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import psutil

from droidsweep.base.errors import BadInput
from droidsweep.device.adb.health import Facts, examine
from droidsweep.device.adb.link import Link, Server
from droidsweep.device.port import DeviceLost

# Read-only instances of one AVD can run side by side, and none changes the snapshot.
_FLAGS = ("-read-only", "-no-snapshot-save", "-no-window", "-no-audio", "-no-boot-anim")
_POLL_S = 0.25
_GRACE_S = 20


def require_avd(name: str, timeout: float) -> None:
    try:
        listed = subprocess.run([_command(), "-list-avds"], capture_output=True, text=True, timeout=timeout).stdout
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BadInput(f"`emulator -list-avds` failed ({error}); repair the SDK's emulator package") from error
    names = [row.strip() for row in listed.splitlines() if len(row.split()) == 1]  # it logs to stdout too
    if name not in names:
        remedy = f"choose from {', '.join(names)}" if names else "make one with `avdmanager create avd`"
        raise BadInput(f"there is no AVD named {name!r}; {remedy}")


class Emulator:
    def __init__(self, avd: str, snapshot: str | None) -> None:
        console = _free_pair()
        self.serial = f"emulator-{console}"
        self._avd = avd
        self._log = tempfile.TemporaryFile()  # noqa: SIM115  `stop` closes it
        command = [_command(), "-avd", avd, *_FLAGS, "-ports", f"{console},{console + 1}"]
        command += ["-snapshot", snapshot] if snapshot else []
        self._process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=self._log, stderr=self._log)

    def await_boot(self, server: Server, seconds: float) -> Facts:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            if self._process.poll() is not None:
                self._log.seek(0)
                said = self._log.read().decode(errors="replace").strip().rpartition("\n")[2][:300]
                raise BadInput(f"the emulator ended as it started ({said}); try `emulator -avd {self._avd}` by hand")
            with contextlib.suppress(DeviceLost):
                return examine(Link(server, self.serial))
            time.sleep(_POLL_S)
        raise DeviceLost(f"the AVD {self._avd} did not boot in {seconds:.0f} s; save a snapshot, or raise adb.timeout")

    def stop(self) -> None:
        """On some systems `emulator` is only a launcher, and QEMU its child."""
        with contextlib.suppress(psutil.NoSuchProcess):
            family = [] if self._process.poll() is not None else [psutil.Process(self._process.pid)]
            family += [child for parent in family for child in parent.children(recursive=True)]
            for process in family:
                process.terminate()
            for process in psutil.wait_procs(family, _GRACE_S)[1]:
                process.kill()
        self._process.wait()
        self._log.close()


def _command() -> str:
    homes = filter(None, map(os.environ.get, ("ANDROID_HOME", "ANDROID_SDK_ROOT")))
    folders = [*(str(Path(home, "emulator")) for home in homes), os.environ.get("PATH", "")]
    if (found := shutil.which("emulator", path=os.pathsep.join(folders))) is None:
        raise BadInput("the Android SDK's `emulator` command was not found; set ANDROID_HOME, or put it on PATH")
    return found


def _free_pair() -> int:
    """An even port for the console, with the next one free for adb."""
    while True:
        with socket.socket() as first, socket.socket() as second, contextlib.suppress(OSError):
            first.bind(("127.0.0.1", 0))
            port: int = first.getsockname()[1]
            second.bind(("127.0.0.1", port ^ 1))
            return port & ~1
