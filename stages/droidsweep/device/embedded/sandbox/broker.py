"""Makes two system calls on the app's behalf, since Landlock cannot confine them: `connect` and `chmod`.

The kernel stops each of the app's `connect` calls and tells us. If the address is that of a route, we connect out here
and put our socket in the place of the app's. The app's own call never runs, so it cannot change the address after we
have read it. A `chmod`, on which the rules of the shared storage rest, is done only in the app's own folders.
See seccomp_unotify(2).
"""

import contextlib
import ctypes
import errno
import fcntl
import ipaddress
import os
import re
import select
import socket
import struct
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from droidsweep.device.embedded.sandbox import linux, seccomp
from droidsweep.device.embedded.sandbox.relay import CONNECT_SECONDS, MAX_CONNECTIONS, Route

_RECEIVE, _SEND, _ADD_DESCRIPTOR, _REPLACE = 0xC0502100, 0xC0182101, 0x40182103, 1
_NOTICE = struct.Struct("=QI4xi12xQQQ24x")  # its id, the thread, the call's number and its first three arguments
_AT_FDCWD, _PATH_MAX = -100, 4096


def serve(notices: int, routes: Sequence[Route], writable: Sequence[str]) -> None:
    """Answers in the background, until the app is gone."""
    threading.Thread(target=_listen, args=(notices, routes, writable), name="relay", daemon=True).start()


def _listen(notices: int, routes: Sequence[Route], writable: Sequence[str]) -> None:
    waiting = select.poll()
    waiting.register(notices, select.POLLIN)
    with ThreadPoolExecutor(MAX_CONNECTIONS) as pool:
        while waiting.poll()[0][1] & select.POLLIN:
            with contextlib.suppress(FileNotFoundError):  # a signal took the call back
                notice = fcntl.ioctl(notices, _RECEIVE, bytes(_NOTICE.size))
                call, thread, number, first, second, third = _NOTICE.unpack(notice)
                if number == seccomp.CHMOD[linux.machine()]:
                    _reply(notices, call, _chmod(thread, _AT_FDCWD, first, second, writable))
                elif number == seccomp.FCHMODAT[linux.machine()]:
                    _reply(notices, call, _chmod(thread, ctypes.c_int(first).value, second, third, writable))
                else:
                    pool.submit(_connect, notices, call, thread, first, second, routes)
    os.close(notices)


def _chmod(thread: int, folder: int, pointer: int, mode: int, writable: Sequence[str]) -> int:
    """Returns an errno, or 0. The file is opened before it is checked, so the app cannot swap it for a link."""
    try:
        name = os.fsdecode(_read(thread, pointer, _PATH_MAX).partition(b"\0")[0])
        file = os.open(Path(f"/proc/{thread}", "cwd" if folder == _AT_FDCWD else f"fd/{folder}", name), os.O_PATH)
        try:
            opened = Path(f"/proc/self/fd/{file}")
            if any(Path(own) in opened.readlink().parents for own in writable):
                opened.chmod(mode & 0o777)
        finally:
            os.close(file)
    except (OSError, OverflowError) as error:
        return getattr(error, "errno", None) or errno.EFAULT
    return 0


def _connect(notices: int, call: int, thread: int, descriptor: int, pointer: int, routes: Sequence[Route]) -> None:
    failure = 0
    try:
        with socket.create_connection(_route(thread, pointer, routes).destination, CONNECT_SECONDS) as connection:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            connection.setblocking(_blocks(thread, descriptor))
            swap = struct.pack("=QIIII", call, _REPLACE, connection.fileno(), descriptor, 0)
            fcntl.ioctl(notices, _ADD_DESCRIPTOR, swap)
    except Exception as error:  # whatever it was, the app's thread must get an answer
        known = isinstance(error, OSError) and not isinstance(error, socket.gaierror) and error.errno
        failure = known or errno.EHOSTUNREACH
    _reply(notices, call, failure)


def _reply(notices: int, call: int, failure: int) -> None:
    with contextlib.suppress(FileNotFoundError):
        fcntl.ioctl(notices, _SEND, struct.pack("=QqiI", call, 0, -failure, 0))


def _read(thread: int, pointer: int, size: int) -> bytes:
    with Path(f"/proc/{thread}/mem").open("rb", buffering=0) as memory:
        return os.pread(memory.fileno(), size, pointer)


def _route(thread: int, pointer: int, routes: Sequence[Route]) -> Route:
    raw = _read(thread, pointer, 24)
    [family], port = struct.unpack_from("=H", raw), int.from_bytes(raw[2:4], "big")
    address = {socket.AF_INET: raw[4:8], socket.AF_INET6: raw[8:24]}.get(family)
    for route in routes:
        packed = ipaddress.ip_address(route.address).packed
        if port == route.port and address in (packed, bytes(10) + b"\xff\xff" + packed):  # Java maps IPv4 into IPv6
            return route
    raise OSError(errno.ECONNREFUSED, "not allowed")  # the app gets a ConnectException, as on a phone


def _blocks(thread: int, descriptor: int) -> bool:
    [flags] = re.findall(r"^flags:\s+(\d+)", Path(f"/proc/{thread}/fdinfo/{descriptor}").read_text(), re.MULTILINE)
    return not int(flags, 8) & os.O_NONBLOCK
