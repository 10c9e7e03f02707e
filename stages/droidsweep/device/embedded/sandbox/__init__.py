"""Starts a process that cannot reach the network or the user's files. docs/confinement.md has the promises."""

import subprocess
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any


@dataclass(frozen=True, slots=True)
class Confinement:
    allow: tuple[str, ...] = ()
    unconfined_ok: bool = False


@dataclass(frozen=True, slots=True)
class Status:
    kind: str | None
    detail: str
    mounts: bool = False


def status() -> Status:
    return Status("namespaces", "bubblewrap", mounts=True)


def scratch_inside(scratch: Path) -> Path:
    return Path("/scratch")


def spawn(
    command: Sequence[str | Path],
    *,
    readable: Iterable[Path],
    scratch: Path,
    confinement: Confinement,
    stdin: int | IO[Any],
    log: int | IO[Any],
    stdout: int | IO[Any] | None = None,
    mounts: Mapping[str, Path] | None = None,
    env: Mapping[str, str] | None = None,
    memory_mb: int = 4096,
) -> subprocess.Popen[bytes]:
    wrap = ["bwrap", "--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"]
    wrap += ["--bind", str(scratch), "/scratch", "--bind", str(scratch), "/tmp", "--chdir", "/scratch"]
    for inside, folder in (mounts or {}).items():
        wrap += ["--bind", str(folder), inside]
    for path in ["/usr", "/lib", "/lib64", "/bin", "/etc", *map(str, readable)]:
        wrap += ["--ro-bind-try", path, path]
    environment = {"PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", "HOME": "/scratch", **(env or {})}
    return subprocess.Popen(
        [*wrap, *map(str, command)], stdin=stdin, stdout=log if stdout is None else stdout, stderr=log, env=environment
    )
