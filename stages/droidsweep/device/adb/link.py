"""The way to one device through the adb server. Every call has a timeout, and none is ever repeated."""

import codecs
import contextlib
import http.client
import re
import shlex
import socket
import subprocess
import threading
from collections.abc import Callable, Iterator
from typing import Any

import adbutils
from uiautomator2.exceptions import HTTPError

from droidsweep.base.errors import BadInput
from droidsweep.device.port import DeviceLost

OUT_OF_SPACE = "the device is out of space; free some, or give the emulator a larger data partition"
ALLOW_DEBUGGING = (
    "in its developer options, turn on 'USB debugging (Security settings)' or 'Disable permission monitoring'"
)

_END = "droidsweep-end"
_FAULTS = (adbutils.AdbError, OSError, EOFError, http.client.HTTPException, HTTPError, subprocess.SubprocessError)


class _Socket(socket.socket):
    def send(self, data: Any, flags: int = 0) -> int:
        """With a timeout set, `send` may take only a part, and adbutils never sends the rest."""
        self.sendall(data, flags)
        return len(data)


class _Connection(adbutils.AdbConnection):  # type: ignore[misc]
    def _create_socket(self) -> socket.socket:
        made = _Socket(fileno=super()._create_socket().detach())
        made.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # without it each call waits 40 ms for an ACK
        return made

    def close(self) -> None:
        """adbutils sleeps here for 10 ms."""
        with contextlib.suppress(OSError):
            self.conn.shutdown(socket.SHUT_RDWR)
        self.conn.close()


class Server(adbutils.AdbClient):  # type: ignore[misc]
    """The adb server at ANDROID_ADB_SERVER_HOST and _PORT. It is started if need be, and never restarted."""

    def __init__(self, timeout: float) -> None:
        super().__init__()
        self.timeout = timeout
        self._version: int | None = None

    def make_connection(self, timeout: float | None = None) -> _Connection:
        connection = _Connection(self.host, self.port)
        connection.conn.settimeout(self.timeout)
        return connection

    def server_version(self) -> int:
        """Cached, since adbutils asks before every call."""
        self._version = self._version or super().server_version()
        return self._version

    def states(self) -> dict[str, str]:
        """What `adb devices` lists."""
        with _lost_if_failing(f"the adb server at {self.host}:{self.port}"), self.make_connection() as connection:
            connection.send_command("host:devices")
            connection.check_okay()
            rows = (line.partition("\t") for line in connection.read_string_block().splitlines())
            return {serial: state for serial, _, state in sorted(rows)}

    def reconnect(self, serial: str, state: str | None) -> None:
        """Reconnects one device, and leaves the others alone. `states` shows whether that helped."""
        with contextlib.suppress(*_FAULTS):
            if ":" in serial:
                if state:
                    self.disconnect(serial)
                self.connect(serial)
            elif state:
                self.device(serial).open_transport("reconnect").close()


class Link:
    def __init__(self, server: Server, serial: str) -> None:
        self.serial = serial
        self.device = server.device(serial)

    def guarded(self) -> contextlib.AbstractContextManager[None]:
        return _lost_if_failing(self.serial)

    def run(self, *words: object, timeout: float | None = None) -> str:
        """One command; each word stays one word, whatever it holds."""
        return self.script([line(*words)], timeout=timeout)

    def script(self, lines: list[str], *, timeout: float | None = None) -> str:
        """Several commands in one round trip. Their output and errors come back together."""
        with self.guarded(), self._open("; ".join([*lines, f"echo {_END}"])) as connection:
            if timeout:
                connection.conn.settimeout(timeout)
            data = b"".join(iter(lambda: connection.conn.recv(1 << 16), b""))
        output, end, _ = data.decode(errors="replace").replace("\r\n", "\n").rpartition(_END)
        if not end:  # a broken link looks just like the end of the output
            raise DeviceLost(f"{self.serial} was cut off in the middle of a command")
        return output

    def push(self, data: bytes, target: str) -> None:
        """Writes a file on the device, which apps cannot read."""
        try:
            with self.guarded():
                self.device.sync.push(data, target, 0o600)
        except DeviceLost:
            # adbd hangs up on a push that fills the disk, and adbutils drops the reason.
            free = re.search(r"(\d+) +\d+% ", self.script([line("rm", "-f", target), "df -k /data/local/tmp"]))
            if free and int(free[1]) * 1024 < len(data):
                raise BadInput(f"cannot write {target} on {self.serial}: {OUT_OF_SPACE}") from None
            raise

    def follow(self, command: str, take: Callable[[str], None]) -> "Stream":
        """Starts a command that goes on until its stream is closed."""
        with self.guarded():
            return Stream(self._open(command), take)

    def _open(self, command: str) -> _Connection:
        connection: _Connection = self.device.open_transport()
        try:
            connection.send_command("shell:" + command.encode(errors="replace").decode().replace("\0", ""))
            connection.check_okay()
        except BaseException:
            connection.close()
            raise
        return connection


class Stream:
    """Hands a command's output to `take` from a thread of its own, and then an empty text at the end."""

    def __init__(self, connection: _Connection, take: Callable[[str], None]) -> None:
        self.ended = False
        self._connection = connection
        connection.conn.settimeout(None)
        threading.Thread(target=self._read, args=(take,), daemon=True).start()

    def close(self) -> None:
        self._connection.close()

    def _read(self, take: Callable[[str], None]) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        with contextlib.suppress(OSError):
            while data := self._connection.conn.recv(1 << 16):
                take(decoder.decode(data))
        self.ended = True
        take("")


def line(*words: object) -> str:
    return shlex.join(map(str, words))


@contextlib.contextmanager
def _lost_if_failing(who: str) -> Iterator[None]:
    try:
        yield
    except (TimeoutError, adbutils.AdbTimeout) as error:
        raise DeviceLost(f"{who} gave no answer in time") from error
    except _FAULTS as error:
        raise DeviceLost(f"{who} cannot be reached ({' '.join(str(error).split())[:200]})") from error
