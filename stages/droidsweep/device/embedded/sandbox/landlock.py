"""Confines file access where user namespaces are not allowed. See landlock(7)."""

import os
import stat
import struct
from pathlib import Path

from droidsweep.device.embedded.sandbox import linux
from droidsweep.device.embedded.sandbox.plan import DEVICES, HOSTS, Plan

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_OLDEST_ABI, _SCOPES_ABI = 3, 6  # before the first, any file could be truncated
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_EVERYTHING = (1 << 15) - 1
_OF_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_SCOPE_SOCKETS_AND_SIGNALS = 3
_ABOUT_ITSELF = ("/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat")


def write_hosts(plan: Plan) -> None:
    path = Path(plan.scratch, HOSTS)
    path.unlink(missing_ok=True)  # an earlier app may have left a link there
    path.write_text(plan.hosts)


def restrict(plan: Plan) -> None:
    abi = linux.call("syscall", _CREATE_RULESET, None, 0, 1, what="Landlock")
    if abi < _OLDEST_ABI:
        raise OSError(0, "Landlock is older than that of Linux 6.2")
    handled = struct.pack("QQQ", _EVERYTHING, 0, _SCOPE_SOCKETS_AND_SIGNALS if abi >= _SCOPES_ABI else 0)
    ruleset = linux.call("syscall", _CREATE_RULESET, handled, len(handled), 0, what="Landlock")
    for path in (*plan.readable, *_ABOUT_ITSELF):
        _grant(ruleset, path, _EXECUTE | _READ_FILE | _READ_DIR)
    for path in (plan.scratch, *plan.mounts.values(), *DEVICES):
        _grant(ruleset, path, _EVERYTHING)
    linux.call("syscall", _RESTRICT_SELF, ruleset, 0, what="Landlock")
    os.close(ruleset)


def _grant(ruleset: int, path: str, rights: int) -> None:
    try:
        target = os.open(path, os.O_PATH)
    except FileNotFoundError:
        return
    if not stat.S_ISDIR(os.fstat(target).st_mode):
        rights &= _OF_FILES
    linux.call("syscall", _ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, target), 0, what=f"Landlock on {path}")
    os.close(target)
