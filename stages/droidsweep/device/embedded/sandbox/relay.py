"""Opens the hosts and ports of `network.allow`, and no others.

A network namespace leads nowhere. For each entry it holds a listening socket, whose connections we accept out here
and carry to that one destination. So the app never says where a connection goes.
"""

import contextlib
import ipaddress
import re
import socket
import threading
from collections.abc import Iterable
from dataclasses import dataclass

from droidsweep.base.errors import BadInput

MAX_ENTRIES = 64
MAX_CONNECTIONS = 64  # at one time, for each entry
CONNECT_SECONDS = 20
EMULATOR_HOST = "10.0.2.2"  # an emulator's name for the loopback of the machine that it runs on
_STAND_INS = ipaddress.IPv4Address("198.18.0.0")  # reserved for test networks, so no real host has one


@dataclass(frozen=True, slots=True)
class Route:
    host: str  # as the app says it
    port: int
    address: str  # where the app finds it, inside the sandbox

    @property
    def destination(self) -> tuple[str, int]:
        return "localhost" if self.host in (EMULATOR_HOST, "127.0.0.1") else self.host, self.port


def routes(allow: Iterable[str]) -> list[Route]:
    places = list(dict.fromkeys(map(_parse, allow)))
    if len(places) > MAX_ENTRIES:
        raise BadInput(f"network.allow has more than {MAX_ENTRIES} entries; keep those that the app needs")
    names = list(dict.fromkeys(host for host, _ in places))
    return [Route(host, port, _literal(host) or str(_STAND_INS + names.index(host) + 1)) for host, port in places]


def hosts_file(routes: Iterable[Route]) -> str:
    names = {"localhost": "127.0.0.1"} | {route.host: route.address for route in routes if route.host != route.address}
    return "".join(f"{address} {name}\n" for name, address in names.items())


def serve(listener: socket.socket, route: Route) -> None:
    """Carries connections in the background, until `stop` is called on the listener."""
    threading.Thread(target=_accept, args=(listener, route), name="relay", daemon=True).start()


def stop(connection: socket.socket) -> None:
    """Unlike `close`, this wakes a thread that is waiting on the socket."""
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


def _parse(entry: str) -> tuple[str, int]:
    match = re.fullmatch(
        r"(?:\[([0-9a-f:.]+)\]|((?:[\w-]{1,63}\.)*[\w-]{1,63})):(\d{1,5})", entry.strip().lower(), re.A
    )
    if match and 0 < int(match[3]) < 65536:
        host = "127.0.0.1" if match[2] == "localhost" else match[1] or match[2]
        if literal := _literal(host):
            address = ipaddress.ip_address(literal)
            if not address.is_unspecified and not address.is_multicast:
                return literal, int(match[3])
        elif match[2] and not host.replace(".", "").isdigit():
            return host, int(match[3])
    shown = re.sub(r"[^/]*@|\?.*", "", entry)  # a URL may hold a password
    raise BadInput(
        f"network.allow has {shown!r}; write one host and port, such as api.example.com:443 or 10.0.2.2:8080"
    )


def _literal(host: str) -> str | None:
    try:
        return str(ipaddress.ip_address(host))
    except ValueError:
        return None


def _accept(listener: socket.socket, route: Route) -> None:
    slots = threading.Semaphore(MAX_CONNECTIONS)
    with listener, contextlib.suppress(OSError):
        while slots.acquire():
            inner, _ = listener.accept()
            threading.Thread(target=_carry, args=(inner, route, slots), name="relay", daemon=True).start()


def _carry(inner: socket.socket, route: Route, slots: threading.Semaphore) -> None:
    with inner, contextlib.suppress(OSError), socket.create_connection(route.destination, CONNECT_SECONDS) as outer:
        outer.settimeout(None)
        back = threading.Thread(target=_copy, args=(outer, inner), name="relay", daemon=True)
        back.start()
        _copy(inner, outer)
        back.join()
    slots.release()


def _copy(source: socket.socket, target: socket.socket) -> None:
    try:
        target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(1 << 16):
            target.sendall(data)
        target.shutdown(socket.SHUT_WR)
    except OSError:
        stop(source)
        stop(target)
