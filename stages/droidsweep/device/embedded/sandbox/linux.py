"""The system calls that Python does not offer."""

import ctypes
import os
import platform
import signal
import struct
from functools import cache

_PR_SET_PDEATHSIG, _PR_CAPBSET_DROP, _PR_SET_NO_NEW_PRIVS = 1, 24, 38
_CAPABILITY_VERSION_3 = 0x20080522
MACHINES = ("x86_64", "aarch64")


def call(function: str, *arguments: int | str | bytes | None, what: str = "") -> int:
    """Calls the C library, and raises OSError as the functions of `os` do."""
    values = [ctypes.c_long(a) if isinstance(a, int) else os.fsencode(a) if a is not None else None for a in arguments]
    result: int = getattr(_libc(), function)(*values)
    if result == -1:
        raise OSError(ctypes.get_errno(), f"{what or function}: {os.strerror(ctypes.get_errno())}")
    return result


def machine() -> int:
    """The index of this processor in MACHINES, and in every pair of system call numbers."""
    if platform.machine() not in MACHINES:
        raise OSError(0, f"the processor is {platform.machine()}, not {' or '.join(MACHINES)}")
    return MACHINES.index(platform.machine())


def die_with_parent() -> None:
    """Sound only under a parent with one thread, because the signal comes when the forking thread ends."""
    call("prctl", _PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


def drop_privileges() -> None:
    """Gives up every capability. No later `exec` brings one back, not even for root."""
    call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    for capability in range(64):
        try:
            call("prctl", _PR_CAPBSET_DROP, capability, 0, 0, 0)
        except OSError:  # past the last one, or we have none to give up
            break
    call("capset", struct.pack("Ii", _CAPABILITY_VERSION_3, 0), bytes(24))


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)
