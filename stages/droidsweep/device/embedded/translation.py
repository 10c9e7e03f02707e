"""Turns an app's dex files into a jar that the host can load. The translator is in stages/java/translator."""

import os
import re
import subprocess
import threading
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from droidsweep.apk.app import App
from droidsweep.base import cache
from droidsweep.base.console import stderr
from droidsweep.base.errors import BadInput, Incomplete
from droidsweep.device.embedded import java_modules
from droidsweep.device.embedded.jdk import find_jdk
from droidsweep.failures.owners import foreign_prefixes

# What a JVM needs to run translated code: dex allows what the verifier does not, and R8 makes long methods.
JVM_FLAGS = ("-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote", "-XX:-DontCompileHugeMethods")

_JAR = "classes.jar"
_DAMAGED = 2
_TIMEOUT_S = 600
_EARLIER_BUILDS = 3
_MANY_CLASSES = 10_000  # fewer take a few seconds


@dataclass(frozen=True, slots=True)
class Translation:
    jar: Path
    methods: tuple[str, ...]  # the app's own, as "package.Class.method(descriptor)"; the host reports their indices
    failed: dict[str, str]  # each method that could not be translated, and why


def translate(app: App) -> Translation:
    family = cache.key_of([app.package, cache.file_sha256(java_modules.jar("translator")), *foreign_prefixes()])
    key = f"{family}-{cache.key_of([app.sha256])}"
    jar = cache.entry("translated", key, partial(_run_translator, app, family)) / _JAR
    with zipfile.ZipFile(jar) as archive:
        methods, failed = (_lines(archive, name) for name in ("methods.txt", "failed.tsv"))
    return Translation(jar, tuple(methods), dict(line.split("\t", 1) for line in failed))


def _lines(jar: zipfile.ZipFile, name: str) -> list[str]:
    return jar.read(f"META-INF/droidsweep/{name}").decode().split("\n")[:-1]


def _earlier_jars(family: str) -> list[Path]:
    """Those of the app's latest builds, from which the classes of unchanged dex files are copied."""
    jars = cache.location("translated", "").glob(f"{family}-*/{_JAR}")
    finished = (jar for jar in jars if not jar.parent.suffix)
    return sorted(finished, key=lambda jar: jar.stat().st_mtime, reverse=True)[:_EARLIER_BUILDS]


def _run_translator(app: App, family: str, folder: Path) -> None:
    classpath = os.pathsep.join(map(str, [java_modules.jar("translator"), *java_modules.libraries("translator")]))
    java = [str(find_jdk().java), "-Xmx2g", "-Xmn128m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", classpath]
    earlier = os.pathsep.join(map(str, _earlier_jars(family)))
    arguments = [str(folder / _JAR), app.package, ",".join(foreign_prefixes()), earlier, *map(str, app.apks)]
    command = [*java, "droidsweep.translator.Main", *arguments]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    ) as run:
        timer = threading.Timer(_TIMEOUT_S, run.kill)
        timer.start()
        try:
            said = _follow(run.stdout or ())
            run.wait()
        finally:
            timed_out = timer.finished.is_set()
            timer.cancel()
            run.kill()
    if run.returncode == _DAMAGED:
        raise BadInput(f"{said[-1]}; build or download the app again")
    if timed_out:
        raise Incomplete(f"{app.package} was not translated within {_TIMEOUT_S} s; try --device adb")
    if run.returncode:
        raise Incomplete("\n".join([f"the translator failed on {app.package}; try --device adb:", *said]))


def _follow(output: Iterable[str]) -> list[str]:
    """Shows the progress of a large app, and returns the lines that are about something else."""
    said, done, reused, total = [], 0, 0, 0
    columns = TextColumn("Translating classes"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=stderr, transient=True, disable=not stderr.is_terminal) as bar:
        task = bar.add_task("", visible=False)
        for line in output:
            if not (numbers := re.fullmatch(r"(\d+) (\d+) (\d+)\n", line)):
                said.append(line.rstrip())
                continue
            done, reused, total = map(int, numbers.groups())
            bar.update(task, completed=done, total=total, visible=total >= _MANY_CLASSES)
    if done == total >= _MANY_CLASSES:
        stderr.print(f"Translated {total - reused:,} classes, and took {reused:,} from earlier builds")
    return said
