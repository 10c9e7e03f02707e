"""Turns an app's dex files into a jar that the host can load. The translator is in stages/java/translator."""

import os
import subprocess
import zipfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from droidsweep.apk.app import App
from droidsweep.base import cache
from droidsweep.base.errors import BadInput, Incomplete
from droidsweep.device.embedded import java_modules
from droidsweep.device.embedded.jdk import find_jdk
from droidsweep.failures.owners import foreign_prefixes

# What a JVM needs to run translated code: dex allows what the verifier does not, and R8 makes long methods.
JVM_FLAGS = ("-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote", "-XX:-DontCompileHugeMethods")

_JAR = "classes.jar"
_DAMAGED = 2
_TIMEOUT_S = 600


@dataclass(frozen=True, slots=True)
class Translation:
    jar: Path
    methods: tuple[str, ...]  # the app's own, as "package.Class.method(descriptor)"; the host reports their indices
    failed: dict[str, str]  # each method that could not be translated, and why


def translate(app: App) -> Translation:
    key = cache.key_of([app.sha256, cache.file_sha256(java_modules.jar("translator")), *foreign_prefixes()])
    jar = cache.entry("translated", key, partial(_run_translator, app)) / _JAR
    with zipfile.ZipFile(jar) as archive:
        methods, failed = (_lines(archive, name) for name in ("methods.txt", "failed.tsv"))
    return Translation(jar, tuple(methods), dict(line.split("\t", 1) for line in failed))


def _lines(jar: zipfile.ZipFile, name: str) -> list[str]:
    return jar.read(f"META-INF/droidsweep/{name}").decode().split("\n")[:-1]


def _run_translator(app: App, folder: Path) -> None:
    classpath = os.pathsep.join(map(str, [java_modules.jar("translator"), *java_modules.libraries("translator")]))
    java = [str(find_jdk().java), "-Xmx2g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", classpath]
    arguments = [str(folder / _JAR), app.package, ",".join(foreign_prefixes()), *map(str, app.apks)]
    command = [*java, "droidsweep.translator.Main", *arguments]
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=_TIMEOUT_S)
    except subprocess.TimeoutExpired:
        raise Incomplete(f"{app.package} was not translated within {_TIMEOUT_S} s; try --device adb") from None
    if done.returncode == _DAMAGED:
        raise BadInput(f"{done.stderr.splitlines()[-1]}; build or download the app again")
    if done.returncode:
        raise Incomplete(f"the translator failed on {app.package}; try --device adb:\n{done.stderr.strip()}")
