"""Gives the command a file system, a network and a process table of its own. See user_namespaces(7)."""

import fcntl
import os
import re
import socket
import stat
import struct
from pathlib import Path

from droidsweep.device.embedded.sandbox import linux
from droidsweep.device.embedded.sandbox.plan import DEVICES, SCRATCH, Plan

APP_ID = 10_000  # the user and group inside; Android's first app has the same
_STAGE = Path("/dev")  # the new root is put together over this folder, which every system has
_NEW_USER_MOUNT_PID_NET_IPC_UTS = 0x10000000 | 0x20000 | 0x20000000 | 0x40000000 | 0x8000000 | 0x4000000
_RDONLY, _NOSUID, _NODEV, _NOEXEC, _REMOUNT, _BIND, _REC, _PRIVATE = 1, 2, 4, 8, 32, 1 << 12, 1 << 14, 1 << 18
_PIVOT_ROOT, _DETACH = (155, 41), 2
_IP_FREEBIND = 15
_SIOCSIFFLAGS, _SIOCSIFADDR, _SIOCSIFNETMASK, _IFF_UP = 0x8914, 0x8916, 0x891C, 1


def unshare() -> None:
    """The caller's next child is process 1 of the new namespaces."""
    user, group = os.geteuid(), os.getegid()
    linux.call("unshare", _NEW_USER_MOUNT_PID_NET_IPC_UTS)
    for name, text in ("setgroups", "deny"), ("uid_map", f"{APP_ID} {user} 1"), ("gid_map", f"{APP_ID} {group} 1"):
        Path("/proc/self", name).write_text(text)


def build_root(plan: Plan) -> None:
    """Replaces the file system by one that holds only what the plan names."""
    _mount(None, "/", None, _REC | _PRIVATE)
    temporary = Path(plan.scratch, ".tmp")
    temporary.mkdir(exist_ok=True)
    writable = {SCRATCH: plan.scratch, "/tmp": str(_without_links(Path(plan.scratch), ".tmp")), **plan.mounts}
    links = {path: Path(path).readlink() for path in ("/bin", "/lib", "/lib64") if Path(path).is_symlink()}
    readable = {path: path for path in (*_outermost(plan.readable), *DEVICES) if path not in links}
    # Opened first, because the stage is about to hide some of them.
    sources = {inside: os.open(outside, os.O_PATH) for inside, outside in (readable | writable).items()}

    _mount("tmpfs", _STAGE, "tmpfs", _NOSUID | _NODEV)
    for path, target in links.items():
        _staged(path).symlink_to(target)
    for inside, source in sorted(sources.items()):
        _mount(f"/proc/self/fd/{source}", _mount_point(inside, source), None, _BIND | _REC)
        os.close(source)
    _staged("/dev").chmod(0o111)  # no phone lists it; a file browser would offer /dev/zero
    _write_etc(plan.hosts)
    _staged("/proc").mkdir()
    _mount("proc", _staged("/proc"), "proc", _NOSUID | _NODEV | _NOEXEC)

    os.chdir(_STAGE)
    linux.call("syscall", _PIVOT_ROOT[linux.machine()], ".", ".", what="pivot_root")
    linux.call("umount2", ".", _DETACH)
    _make_read_only(except_for=set(writable))
    os.chdir(SCRATCH)


def build_network(listeners: list[tuple[str, int]]) -> list[socket.socket]:
    """A network of only a loopback interface, which also has the listeners' addresses."""
    socket.sethostname("localhost")
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as control:
        fcntl.ioctl(control, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
    for index, address in enumerate({address for address, _ in listeners} - {"127.0.0.1", "::1"}):
        _add_address(address, f"lo:{index}")
    return [_listen(address, port) for address, port in listeners]


def _mount(source: str | None, target: str | Path, kind: str | None, flags: int) -> None:
    linux.call("mount", source, str(target), kind, flags, None, what=f"mount {str(target).removeprefix(str(_STAGE))}")


def _outermost(paths: list[str]) -> list[str]:
    """Each path under its own name and under its real one, less those that another one holds."""
    names = {Path(name) for path in paths for name in (path, os.path.realpath(path))}
    return [str(name) for name in names if names.isdisjoint(name.parents)]


def _staged(inside: str) -> Path:
    return _without_links(_STAGE, inside.lstrip("/"))


def _without_links(base: Path, relative: str) -> Path:
    """An earlier app may have left a link in the scratch folder, which would lead us out of it."""
    path = base
    for part in Path(relative).parts:
        path /= part
        if path.is_symlink():
            raise OSError(0, f"{relative} is behind a symbolic link")
    return path


def _mount_point(inside: str, source: int) -> Path:
    point = _staged(inside)
    if stat.S_ISDIR(os.fstat(source).st_mode):
        point.mkdir(parents=True, exist_ok=True)
    elif not point.exists():
        point.parent.mkdir(parents=True, exist_ok=True)
        point.touch()
    return point


def _write_etc(hosts: str) -> None:
    files = {
        "hosts": hosts,
        "nsswitch.conf": "passwd: files\ngroup: files\nhosts: files\n",
        "passwd": f"app:x:{APP_ID}:{APP_ID}::{SCRATCH}:/bin/false\n",
        "group": f"app:x:{APP_ID}:\n",
    }
    _staged("/etc").mkdir(exist_ok=True)
    for name, text in files.items():
        with _staged(f"/etc/{name}").open("x") as file:  # never one of the machine's own, if /etc is readable
            file.write(text)


def _make_read_only(except_for: set[str]) -> None:
    """That includes /proc, whose settings root could write even with no capabilities."""
    for line in Path("/proc/self/mountinfo").read_bytes().splitlines():
        point = os.fsdecode(re.sub(rb"\\([0-7]{3})", lambda code: bytes([int(code[1], 8)]), line.split(b" ")[4]))
        if point not in except_for:
            locked = os.statvfs(point).f_flag & (_NODEV | _NOEXEC)
            _mount(None, point, None, _REMOUNT | _BIND | _RDONLY | _NOSUID | locked)


def _family(address: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in address else socket.AF_INET


def _listen(address: str, port: int) -> socket.socket:
    listener = socket.socket(_family(address))
    listener.setsockopt(socket.IPPROTO_IP, _IP_FREEBIND, 1)  # a new IPv6 address takes a moment to become usable
    listener.bind((address, port))
    listener.listen()
    return listener


def _add_address(address: str, label: str) -> None:
    family = _family(address)
    packed = socket.inet_pton(family, address)
    with socket.socket(family, socket.SOCK_DGRAM) as control:
        if family == socket.AF_INET6:
            fcntl.ioctl(control, _SIOCSIFADDR, struct.pack("16sIi", packed, 128, socket.if_nametoindex("lo")))
            return
        for request, value in (_SIOCSIFADDR, packed), (_SIOCSIFNETMASK, b"\xff" * 4):
            fcntl.ioctl(control, request, struct.pack("16sHH4s16x", label.encode(), family, 0, value))
