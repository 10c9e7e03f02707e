"""Opens the hosts and ports of `network.allow` under Landlock, where the app has no network of its own.

The kernel stops each of the app's `connect` calls and tells us. If the address is that of a route, we connect out here
and put our socket in the place of the app's. The app's own call never runs, so it cannot change the address after we
have read it. See seccomp_unotify(2).
"""

import contextlib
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

from droidsweep.device.embedded.sandbox.relay import CONNECT_SECONDS, MAX_CONNECTIONS, Route

_RECEIVE, _SEND, _ADD_DESCRIPTOR, _REPLACE = 0xC0502100, 0xC0182101, 0x40182103, 1
_NOTICE = struct.Struct("=QI20xQQ32x")  # its id, the thread, and the first two arguments: socket and address


def serve(notices: int, routes: Sequence[Route]) -> None:
    """Answers in the background, until the app is gone."""
    threading.Thread(target=_listen, args=(notices, routes), name="relay", daemon=True).start()


def _listen(notices: int, routes: Sequence[Route]) -> None:
    waiting = select.poll()
    waiting.register(notices, select.POLLIN)
    with ThreadPoolExecutor(MAX_CONNECTIONS) as pool:
        while waiting.poll()[0][1] & select.POLLIN:
            with contextlib.suppress(FileNotFoundError):  # a signal took the call back
                notice = fcntl.ioctl(notices, _RECEIVE, bytes(_NOTICE.size))
                pool.submit(_answer, notices, notice, routes)
    os.close(notices)


def _answer(notices: int, notice: bytes, routes: Sequence[Route]) -> None:
    call, thread, descriptor, pointer = _NOTICE.unpack(notice)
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
    with contextlib.suppress(FileNotFoundError):
        fcntl.ioctl(notices, _SEND, struct.pack("=QqiI", call, 0, -failure, 0))


def _route(thread: int, pointer: int, routes: Sequence[Route]) -> Route:
    with Path(f"/proc/{thread}/mem").open("rb", buffering=0) as memory:
        raw = os.pread(memory.fileno(), 24, pointer)
    [family], port = struct.unpack_from("=H", raw), int.from_bytes(raw[2:4], "big")
    address = {socket.AF_INET: raw[4:8], socket.AF_INET6: raw[8:24]}.get(family)
    for route in routes:
        packed = ipaddress.ip_address(route.address).packed
        if port == route.port and address in (packed, bytes(10) + b"\xff\xff" + packed):  # Java maps IPv4 into IPv6
            return route
    raise OSError(errno.ENETUNREACH, "not allowed")


def _blocks(thread: int, descriptor: int) -> bool:
    [flags] = re.findall(r"^flags:\s+(\d+)", Path(f"/proc/{thread}/fdinfo/{descriptor}").read_text(), re.MULTILINE)
    return not int(flags, 8) & os.O_NONBLOCK
