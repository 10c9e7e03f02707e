"""One confined JVM of the embedded device, and the line protocol to it."""

import json
import os
import socket
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from droidsweep.apk.app import App
from droidsweep.device.embedded import class_archive, questions, sandbox, translation
from droidsweep.device.embedded.image import Image
from droidsweep.device.embedded.jdk import find_jdk
from droidsweep.device.port import DeviceLost
from droidsweep.http.gateway import Gateway

Reply = dict[str, Any]

_TIMEOUT_S = 180  # the host gives up on the app long before; this is for a host that is stuck itself
_LOG_TAIL = 2000
_FLAGS = (
    "-Xmx1g",
    "-Xms256m",
    "-XX:+UseSerialGC",
    "-XX:MetaspaceSize=192m",  # or loading the app sets off several full collections
    "-XX:+DisableExplicitGC",
    "-XX:-UsePerfData",
    "-XX:-OmitStackTraceInFastThrow",
    "-XX:TieredStopAtLevel=1",
    "-XX:C1MaxInlineSize=12",  # compiling is a quarter of a short run, and deep inlining does not earn it back
    "-XX:C1MaxInlineLevel=4",
    "-XX:ReservedCodeCacheSize=256m",  # the flag above alone leaves 48 MB, which a sweep can fill
    "-Djava.lang.invoke.MethodHandle.CUSTOMIZE_THRESHOLD=-1",  # or each static initialiser gets a class of its own
    "--enable-native-access=ALL-UNNAMED",
    "-Djava.awt.headless=true",
    "-Dfile.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
    "-Duser.timezone=UTC",
)


def scratch_in(folder: Path) -> Path:
    """The JVM's working folder."""
    return folder / "scratch"


def disk_in(folder: Path) -> Path:
    """Holds /data and /storage. What is mounted lies outside the scratch folder, where the app could replace it."""
    return folder / "disk" if sandbox.status().mounts else scratch_in(folder)


class Jvm:
    """The app's files are in `folder`, and outlast the JVM."""

    def __init__(
        self,
        image: Image,
        app: App,
        classes: Path,
        folder: Path,
        confinement: sandbox.Confinement,
        gateway: Gateway | None = None,
    ) -> None:
        scratch = scratch_in(folder)
        disk = disk_in(folder)
        if not scratch.exists():  # afterwards these are the app's, and may be links that lead anywhere
            for made in (scratch, disk / "data", disk / "storage/emulated/0"):
                made.mkdir(parents=True)
        with suppress(FileExistsError):
            (scratch / "tmp").mkdir()
        inside, jdk = sandbox.scratch_inside(scratch), find_jdk()
        command = [
            jdk.java,
            *_FLAGS,
            *translation.JVM_FLAGS,
            *image.flags,
            *class_archive.flags(image, inside),
            f"-javaagent:{image.files / 'agent.jar'}",
            f"-Djava.io.tmpdir={inside / 'tmp'}",
            f"-Ddroidsweep.root={'' if sandbox.status().mounts else scratch}",
            f"-Ddroidsweep.online={bool(gateway)}",
            f"-Ddroidsweep.recorded={bool(gateway and gateway.recording)}",
            f"-Ddroidsweep.launcher={app.launcher}",
            *os.environ.get("DROIDSWEEP_JVM_FLAGS", "").split(),
            *("droidsweep.host.Main", classes, *app.apks),
        ]
        archives = filter(None, [class_archive.archive(image)])
        self._image, self._scratch, self._gateway = image, scratch, gateway
        self._log = folder / "host.log"
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(_TIMEOUT_S)
        self._lines = self._socket.makefile("rb")
        with theirs, self._log.open("wb") as log:
            self._process = sandbox.spawn(
                list(map(str, command)),
                readable=[jdk.home, *image.classpath, *image.web, image.files, *archives, classes, *app.apks],
                scratch=scratch,
                confinement=confinement,
                stdin=theirs.fileno(),
                log=log,
                mounts={} if disk == scratch else {"/data": disk / "data", "/storage": disk / "storage"},
            )

    def send(self, command: dict[str, Any]) -> Reply:
        """Until its reply, the host may ask what to do with the app's requests."""
        reply = self._exchange(command, command["do"])
        while "ask" in reply and self._gateway:
            reply = self._exchange(questions.answer(self._gateway, reply), command["do"])
        return reply

    def _exchange(self, message: dict[str, Any], action: str) -> Reply:
        try:
            self._socket.sendall(json.dumps(message).encode() + b"\n")
            line = self._lines.readline()
        except TimeoutError:
            raise self._lost(f"gave no answer to {action} in {_TIMEOUT_S} s") from None
        except (OSError, ValueError):
            line = b""
        if not line.endswith(b"\n"):
            raise self._lost(f"ended during {action}")
        reply: Reply = json.loads(line)
        return reply

    def resident_bytes(self) -> int:
        with suppress(psutil.Error):
            launcher = psutil.Process(self._process.pid)
            return sum(process.memory_info().rss for process in (launcher, *launcher.children(recursive=True)))
        return 0

    def close(self) -> None:
        """Safe to call twice, and from another thread than the one in `send`."""
        self._process.kill()
        self._process.wait()
        self._lines.close()
        self._socket.close()
        class_archive.keep_list(self._image, self._scratch)

    def _lost(self, what: str) -> DeviceLost:
        self.close()
        tail = b""
        with suppress(OSError), self._log.open("rb") as log:
            log.seek(max(0, log.seek(0, os.SEEK_END) - _LOG_TAIL))
            tail = log.read()
        return DeviceLost(f"the embedded device {what}; its log ends:\n{tail.decode(errors='replace').strip()}")
