"""Starts a process that cannot reach the network or the user's files. docs/confinement.md has the promises."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from droidsweep.base.errors import BadInput, Incomplete
from droidsweep.device.embedded.sandbox import relay
from droidsweep.device.embedded.sandbox.plan import HOSTS, SCRATCH, SYSTEM, Kind, Plan
from droidsweep.device.embedded.sandbox.process import Launched, LaunchFailed, Stream, descriptor

MEMORY_MB = 4096

_KINDS: dict[str, tuple[Kind, ...]] = {"linux": ("namespaces", "landlock"), "darwin": ("sandbox-exec",)}
_DETAILS = {
    "namespaces": "user namespaces and seccomp",
    "landlock": "Landlock and seccomp",
    "sandbox-exec": "sandbox-exec (untested)",
}
_ALLOW_NAMESPACES = (
    "allow user namespaces (Ubuntu: `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`; "
    "Docker: see docs/confinement.md)"
)


@dataclass(frozen=True, slots=True)
class Confinement:
    allow: tuple[str, ...] = ()  # "host:port" entries that the app may connect to
    unconfined_ok: bool = False  # run even where the promises cannot be kept

    def __post_init__(self) -> None:
        relay.routes(self.allow)


@dataclass(frozen=True, slots=True)
class Status:
    kind: Kind | None
    detail: str  # for the user: which sandbox is in force, or why none is
    remedy: str = ""  # how to get the best one; empty if this is it

    @property
    def mounts(self) -> bool:
        """Whether folders can appear under other names inside."""
        return self.kind == "namespaces"


def status() -> Status:
    """The best sandbox that works here, found by trying each once."""
    return _status(sys.platform, os.environ.get("DROIDSWEEP_SANDBOX", "").strip().lower())


def require(confinement: Confinement) -> None:
    """Refuses what `spawn` would, for a caller that wants to know before it begins any work."""
    found = status()
    if confinement.unconfined_ok:
        return
    if found.kind is None:
        raise BadInput(f"{found.detail}; {found.remedy}, or pass --allow-unconfined if you trust the app")
    if confinement.allow and found.kind == "sandbox-exec":
        raise BadInput(
            "sandbox-exec cannot open only the hosts of network.allow; "
            "use Linux, or pass --allow-unconfined to open the whole network"
        )


def scratch_inside(scratch: Path) -> Path:
    """The name under which the command knows its scratch folder."""
    return Path(SCRATCH) if status().mounts else scratch.resolve()


def spawn(
    command: Sequence[str | Path],
    *,
    readable: Iterable[Path],
    scratch: Path,
    confinement: Confinement,
    stdin: Stream,
    log: Stream,
    stdout: Stream | None = None,
    mounts: Mapping[str, Path] | None = None,
    env: Mapping[str, str] | None = None,
    memory_mb: int = MEMORY_MB,
) -> subprocess.Popen[bytes]:
    """Runs the command in `scratch`, as one process that can start no other.

    It can read `readable`, under the same names, and write to `scratch` and the folders of `mounts`. Those appear
    under their keys if `status().mounts`. Its standard error goes to `log`, as its output does by default.
    """
    require(confinement)
    kind, home = status().kind, str(scratch_inside(scratch))
    environment = {"PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", "TZ": "UTC", "HOME": home, "TMPDIR": home, **(env or {})}
    stdout = log if stdout is None else stdout
    if os.name == "nt":
        environment |= {"SYSTEMROOT": os.environ["SYSTEMROOT"], "TEMP": home}
        inlet, outlet, errors = map(descriptor, (stdin, stdout, log))
        return subprocess.Popen(command, stdin=inlet, stdout=outlet, stderr=errors, cwd=scratch, env=environment)
    if kind == "landlock":
        environment["JAVA_TOOL_OPTIONS"] = f"-Djdk.net.hosts.file={HOSTS} {environment.get('JAVA_TOOL_OPTIONS', '')}"
    routes = relay.routes(confinement.allow)
    plan = replace(
        _bare_plan(kind, scratch, readable),
        command=list(map(str, command)),
        env=environment,
        mounts={inside: str(folder.resolve()) for inside, folder in (mounts or {}).items()},
        memory_bytes=memory_mb << 20,
        hosts=relay.hosts_file(routes),
        listeners=[(route.address, route.port) for route in routes],
        open_network=bool(routes),
    )
    try:
        return Launched(plan, routes, stdin, stdout, log)
    except LaunchFailed as error:
        raise Incomplete(f"cannot start {command[0]} in the sandbox ({error}); run `droidsweep doctor`") from None


def _bare_plan(kind: Kind | None, scratch: Path, readable: Iterable[Path] = ()) -> Plan:
    system = [path for pattern in SYSTEM for path in Path("/").glob(pattern[1:]) if path.exists()]
    return Plan(
        kind=kind,
        parent=os.getpid(),
        command=[],
        env={},
        scratch=str(scratch.resolve()),
        readable=[str(path.resolve() if ".." in path.parts else path.absolute()) for path in (*system, *readable)],
        mounts={},
        memory_bytes=MEMORY_MB << 20,
        hosts="",
        listeners=[],
        open_network=False,
    )


@cache
def _status(platform: str, only: str) -> Status:
    kinds = _KINDS.get(platform, ())
    if only and only not in kinds:
        raise BadInput(f"DROIDSWEEP_SANDBOX is {only!r}; unset it, or choose among: {', '.join(kinds) or 'nothing'}")
    remedy = "unset DROIDSWEEP_SANDBOX" if only else _ALLOW_NAMESPACES if platform == "linux" else "use Linux or WSL 2"
    failures = []
    for kind in [kind for kind in kinds if only in ("", kind)]:
        if not (failure := _trial(kind)):
            return Status(kind, _DETAILS[kind], remedy if kind == "landlock" else "")
        failures.append(f"{kind}: {failure}")
    return Status(None, f"there is no sandbox here ({'; '.join(failures) or f'none exists for {platform}'})", remedy)


def _trial(kind: Kind) -> str | None:
    """Why this kind of sandbox cannot be set up, if so."""
    with tempfile.TemporaryDirectory() as scratch:
        try:
            exit_status = Launched(_bare_plan(kind, Path(scratch)), [], *[subprocess.DEVNULL] * 3).wait()
        except LaunchFailed as error:
            return str(error)
    return f"exit status {exit_status}" if exit_status else None
