"""Refuses the system calls that lead around the sandbox. See seccomp(2) for the filter's format."""

import ctypes
import errno
import os
import socket
import struct

from droidsweep.device.embedded.sandbox import linux

_Program = list[bytes]
_Rule = tuple[tuple[int, int | None], _Program]

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_ALLOW, _NOTIFY, _ERRNO, _KILL = 0x7FFF0000, 0x7FC00000, 0x00050000, 0x80000000
_ARCHITECTURES = (0xC000003E, 0xC00000B7)
_CLONE_THREAD, _MAP_SHARED, _MAP_ANONYMOUS = 0x10000, 0x01, 0x20
_SOCKET_TYPE, _MSG_FASTOPEN = 0xF, 0x20000000
_SET_FILTER, _NEW_LISTENER = 1, 8

# Each number is a pair: x86-64, then ARM64, which lacks the oldest calls.
_CLONE, _CLONE3, _MMAP, _PRLIMIT = (56, 220), (435, 435), (9, 222), (302, 261)
_SOCKET, _SOCKETPAIR, _KILL_PROCESS, _KILL_THREAD = (41, 198), (53, 199), (62, 129), (234, 131)
_CONNECT, _BIND, _LISTEN, _SECCOMP = (42, 203), (49, 200), (50, 201), (317, 277)
CHMOD, FCHMODAT = (90, None), (268, 53)
_SENDS = {(44, 206): 3, (46, 211): 2, (307, 269): 3}  # sendto, sendmsg and sendmmsg, with the position of their flags
_SYNCS = ((74, 82), (75, 83))  # fsync and fdatasync: scratch files need not outlast a power cut, and the wait is long
_FIRST_UNREVIEWED = 453  # later calls, and the x32 ones, look as if the kernel were older
_REFUSED = {
    "fork": (57, None), "vfork": (58, None), "unshare": (272, 97), "setns": (308, 268), "mount": (165, 40),
    "tkill": (200, 130), "rt_sigqueueinfo": (129, 138), "rt_tgsigqueueinfo": (297, 240), "pidfd_open": (434, 434),
    "pidfd_send_signal": (424, 424), "ptrace": (101, 117), "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271), "io_uring_setup": (425, 425), "bpf": (321, 280), "perf_event_open": (298, 241),
    "userfaultfd": (323, 282), "keyctl": (250, 219), "add_key": (248, 217), "request_key": (249, 218),
    "syslog": (103, 116), "memfd_create": (319, 279), "memfd_secret": (447, 447), "shmget": (29, 194),
    "shmat": (30, 196), "shmctl": (31, 195), "msgget": (68, 186), "msgsnd": (69, 189), "msgrcv": (70, 188),
    "msgctl": (71, 187), "semget": (64, 190), "semop": (65, 193), "semctl": (66, 191), "semtimedop": (220, 192),
    "mq_open": (240, 180), "mq_unlink": (241, 181),
}  # fmt: skip
_METADATA = {
    "fchmod": (91, 52), "fchmodat2": (452, 452), "chown": (92, None),
    "fchown": (93, 55), "lchown": (94, None), "fchownat": (260, 54), "utime": (132, None), "utimes": (235, None),
    "futimesat": (261, None), "utimensat": (280, 88), "setxattr": (188, 5), "lsetxattr": (189, 6),
    "fsetxattr": (190, 7), "removexattr": (197, 14), "lremovexattr": (198, 15), "fremovexattr": (199, 16),
}  # fmt: skip


def install_for_namespaces() -> None:
    """Other families are not kept in by a network namespace, or not wholly."""
    _install([(_SOCKET, [*_require(0, [socket.AF_INET, socket.AF_INET6, socket.AF_NETLINK]), *_PASS])])


def install_for_landlock() -> int:
    """Returns the descriptor on which `broker` hears of each `connect` and `chmod`. Once it is closed, they all fail.

    Any other change of mode, owner or time succeeds and does nothing: Landlock cannot keep those inside the scratch
    folder, and an error would be one that no phone gives.
    """
    only_tcp = [
        *_require(0, [socket.AF_INET, socket.AF_INET6]),
        *_require(1, [socket.SOCK_STREAM], mask=_SOCKET_TYPE),
        *_require(2, [0, socket.IPPROTO_TCP]),
    ]
    rules: list[_Rule] = [
        *((numbers, _fail(0)) for numbers in _METADATA.values()),
        (_SOCKET, [*only_tcp, *_PASS]),
        *((numbers, [_step(_RETURN, _NOTIFY)]) for numbers in (_CONNECT, CHMOD, FCHMODAT)),
        (_BIND, _fail(errno.EPERM)),
        (_LISTEN, _fail(errno.EPERM)),
        # With this flag, sending makes a connection by itself.
        *((numbers, [*_require(flags, [0], mask=_MSG_FASTOPEN), *_PASS]) for numbers, flags in _SENDS.items()),
    ]
    return _install(rules, _NEW_LISTENER)


def _install(special: list[_Rule], flags: int = 0) -> int:
    """The command stays one process, which makes its memory limit and its death final."""
    shared_memory = _MAP_SHARED | _MAP_ANONYMOUS  # the memory limit does not count it
    conditions = {
        _CLONE: _require(0, [_CLONE_THREAD], mask=_CLONE_THREAD),
        _MMAP: _require(3, [0, _MAP_SHARED, _MAP_ANONYMOUS], mask=shared_memory),
        _SOCKETPAIR: _require(1, [socket.SOCK_STREAM], mask=_SOCKET_TYPE),  # a datagram pair can send to others
        _KILL_PROCESS: _require(0, [os.getpid()]),
        _KILL_THREAD: _require(0, [os.getpid()]),
        _PRLIMIT: _require(0, [0, os.getpid()]),
    }
    rules: list[_Rule] = [
        *special,
        *((numbers, _fail(errno.EPERM)) for numbers in (*_REFUSED.values(), _SECCOMP)),
        *((numbers, _fail(0)) for numbers in _SYNCS),
        *((numbers, [*condition, *_PASS]) for numbers, condition in conditions.items()),
        (_CLONE3, _fail(errno.ENOSYS)),  # its flags are out of a filter's sight; libc falls back on clone
    ]
    machine = linux.machine()
    program = [_step(_LOAD, 4), _step(_IF_EQUAL, _ARCHITECTURES[machine], 1), _step(_RETURN, _KILL)]
    program += [_step(_LOAD, 0), _step(_IF_AT_LEAST, _FIRST_UNREVIEWED, 0, 1), *_fail(errno.ENOSYS)]
    for numbers, verdict in rules:
        if (number := numbers[machine]) is not None:
            program += [_step(_IF_EQUAL, number, 0, len(verdict)), *verdict]
    program += _PASS
    code = ctypes.create_string_buffer(b"".join(program))
    header = struct.pack("HP", len(program), ctypes.addressof(code))
    return linux.call("syscall", _SECCOMP[machine], _SET_FILTER, flags, header, what="seccomp")


def _step(operation: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", operation, skip_if_true, skip_if_false, value)


def _fail(number: int) -> _Program:
    return [_step(_RETURN, _ERRNO | number)]


def _require(argument: int, values: list[int], mask: int = 0xFFFFFFFF) -> _Program:
    """Fails the call unless the argument is one of the values, in which case the program goes on."""
    tests = [_step(_IF_EQUAL, value, len(values) - index) for index, value in enumerate(values)]
    return [_step(_LOAD, 16 + 8 * argument), _step(_AND, mask), *tests, *_fail(errno.EPERM)]


_PASS = [_step(_RETURN, _ALLOW)]
