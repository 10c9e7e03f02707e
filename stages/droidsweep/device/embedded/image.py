"""What a JVM of the embedded device starts from: the compiled host and the prelinked framework."""

import os
import subprocess
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from droidsweep.base import cache
from droidsweep.base.errors import Incomplete
from droidsweep.base.scratch import ScratchFolder
from droidsweep.device.embedded import android_files, jars, java_modules
from droidsweep.device.embedded.jdk import find_jdk

_TOOL_TIMEOUT_S = 900
_LINKED = "linked.jar"
_OPENED = ("java.io", "java.lang", "java.lang.reflect", "java.net", "java.nio", "java.security", "java.text",
           "java.util", "jdk.internal.access")  # fmt: skip


@dataclass(frozen=True, slots=True)
class Image:
    api: int
    host: Path
    platform: tuple[Path, ...]  # the class path before the host
    framework: Path  # the jar that holds exactly the classes of this API level
    files: Path  # see `android_files`

    @property
    def classpath(self) -> tuple[Path, ...]:
        return (*self.platform, self.host)

    @property
    def web(self) -> list[Path]:
        return jars.libraries("web")

    @property
    def flags(self) -> list[str]:
        return [
            *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in _OPENED),
            f"-Ddroidsweep.api={self.api}",
            f"-Ddroidsweep.framework={self.framework}",
            f"-Ddroidsweep.native={self.files}",
            f"-Ddroidsweep.resources={self.files / 'framework-res.apk'}",
            f"-Ddroidsweep.compat={self.files / 'compat.txt'}",
            f"-Ddroidsweep.web={os.pathsep.join(map(str, self.web))}",
            *("-cp", os.pathsep.join(map(str, self.classpath))),
        ]


@lru_cache
def image(api: int) -> Image:
    libraries, framework = jars.libraries("host"), jars.framework(api)
    [natives] = (library for library in libraries if library.name.startswith("nativeruntime-dist"))
    platform = [*(library for library in libraries if library != natives), framework.instrumented]
    if api != java_modules.COMPILE_API:  # Robolectric's shadows and native library name later classes, which must load
        platform.append(jars.framework(java_modules.COMPILE_API).plain)
    files = android_files.unpacked(framework.instrumented, natives)
    unlinked = Image(api, java_modules.jar("host"), tuple(platform), framework.instrumented, files)
    return replace(unlinked, platform=(_linked(unlinked, _plan(unlinked)), _linked(unlinked, None), *platform))


def run_tool(arguments: Sequence[str | Path]) -> None:
    """Runs a JVM that no app's code enters."""
    with ScratchFolder() as folder:
        flags = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", f"-Djava.io.tmpdir={folder}"]
        command = [str(word) for word in (find_jdk().java, *flags, *arguments)]
        try:
            done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=_TOOL_TIMEOUT_S)
        except subprocess.TimeoutExpired:
            raise Incomplete(f"building the embedded device took over {_TOOL_TIMEOUT_S} s; try again") from None
    if done.returncode:
        raise Incomplete(f"building the embedded device failed:\n{(done.stdout + done.stderr)[-2000:]}")


def _plan(unlinked: Image) -> Path:
    """The framework methods that this host patches, or leaves to Robolectric."""

    def fill(folder: Path) -> None:
        run_tool([*unlinked.flags, "droidsweep.host.Main", "--plan", folder / "plan.txt"])

    return cache.entry("plan", cache.key_of(map(str, unlinked.classpath)), fill) / "plan.txt"


def _linked(unlinked: Image, plan: Path | None) -> Path:
    plans = [plan] if plan else []
    with zipfile.ZipFile(unlinked.host) as host:
        linker = [str(file.CRC) for file in host.infolist() if file.filename.startswith("droidsweep/host/linking/")]
    key = cache.key_of([unlinked.framework.parent.name, *linker, *map(cache.file_sha256, plans)])

    def fill(folder: Path) -> None:
        run_tool([*unlinked.flags, "droidsweep.host.linking.Prelinker", unlinked.framework, folder / _LINKED, *plans])

    return cache.entry("linked", key, fill) / _LINKED
