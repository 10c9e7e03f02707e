"""The parts of Android that the host reads as files: fonts, the native library, and the framework's resources."""

import platform
import re
import shutil
import sys
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from droidsweep.base import cache
from droidsweep.base.errors import BadInput

_LAYOUT = "2"  # of an unpacked folder; change it with `_unpack`
_SYSTEMS = {"linux": "linux", "darwin": "mac", "win32": "windows"}
_MACHINES = {"amd64": "x86_64", "arm64": "aarch64"}
_NEVER = 2**31 - 1


def unpacked(framework_jar: Path, natives_jar: Path) -> Path:
    key = cache.key_of([_LAYOUT, _native_folder(), framework_jar.parent.name, natives_jar.parent.name])
    return cache.entry("android", key, partial(_unpack, framework_jar, natives_jar))


def _native_folder() -> str:
    machine = platform.machine().lower()
    return f"native/{_SYSTEMS.get(sys.platform, sys.platform)}/{_MACHINES.get(machine, machine)}/"


def _unpack(framework_jar: Path, natives_jar: Path, folder: Path) -> None:
    with zipfile.ZipFile(framework_jar) as framework, zipfile.ZipFile(natives_jar) as natives:
        natives.extractall(folder, [name for name in natives.namelist() if name.startswith(("fonts/", "hyphen-data/"))])
        # From API 35 on, the framework's jar brings its own.
        _extract_first([framework, natives], "icu/icudt", folder / "icu.dat")
        _extract_first([framework, natives], _native_folder(), folder / "runtime.library")
        _write_resources(framework, folder / "framework-res.apk")
        (folder / "compat.txt").write_text("".join(f"{id_} {first}\n" for id_, first in _compat_changes(framework)))
    with zipfile.ZipFile(folder / "agent.jar", "w") as agent:
        manifest = "Premain-Class: droidsweep.host.time.JdkRewriter\nCan-Retransform-Classes: true\n"
        agent.writestr("META-INF/MANIFEST.MF", manifest)


def _extract_first(archives: list[zipfile.ZipFile], prefix: str, target: Path) -> None:
    for archive in archives:
        for entry in archive.infolist():
            if entry.filename.startswith(prefix) and not entry.is_dir():
                with archive.open(entry) as source, target.open("wb") as sink:
                    shutil.copyfileobj(source, sink)
                return
    raise BadInput(f"the embedded device does not run on {sys.platform} {platform.machine()}; use --device adb")


def _write_resources(framework: zipfile.ZipFile, target: Path) -> None:
    """Uncompressed, and without the jar's classes, whose index Robolectric would read at every start."""
    with zipfile.ZipFile(target, "w") as apk:
        for entry in framework.infolist():
            wanted = entry.filename.startswith(("resources.arsc", "AndroidManifest.xml", "res/", "assets/"))
            if wanted and not entry.is_dir():
                apk.writestr(entry.filename, framework.read(entry))


def _compat_changes(framework: zipfile.ZipFile) -> Iterator[tuple[str, int]]:
    """Each change of behaviour, with the first target SDK that gets it."""
    for name in framework.namelist():
        if name.endswith("_compat_config.xml"):
            for tag in re.findall(r'<compat-change((?:\s+\w+="[^"]*")*)', framework.read(name).decode()):
                change = dict(re.findall(r'(\w+)="([^"]*)"', tag))
                since, after = (int(change.get(key, -1)) for key in ("enableSinceTargetSdk", "enableAfterTargetSdk"))
                yield change["id"], _NEVER if change.get("disabled") == "true" else max(since, after + 1)
