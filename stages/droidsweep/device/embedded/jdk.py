"""Finds the user's Java, and compiles with it."""

import os
import re
import shutil
import subprocess
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from droidsweep.base import cache
from droidsweep.base.errors import BadInput, Incomplete
from droidsweep.base.scratch import ScratchFolder

OLDEST = 17
SHIPPED_JARS = Path(__file__).with_name("compiled")  # only a wheel has this folder
_NEEDS_JAVAC = not SHIPPED_JARS.is_dir()
_KIND, _DEBIAN_PACKAGE = ("JDK", "default-jdk") if _NEEDS_JAVAC else ("Java runtime", "default-jre")
_INSTALL = f"install a {_KIND} {OLDEST} or newer (`apt install {_DEBIAN_PACKAGE}` or `brew install --cask temurin`)"


@dataclass(frozen=True, slots=True)
class Jdk:
    home: Path
    version: str

    @property
    def major(self) -> int:
        match = re.match(r"(?:1\.)?(\d+)", self.version)  # Java 8 calls itself 1.8
        return int(match[1]) if match else 0

    @property
    def java(self) -> Path:
        return _tool(self.home, "java")

    @property
    def javac(self) -> Path:
        return _tool(self.home, "javac")


def find_jdk() -> Jdk:
    """The JDK at JAVA_HOME, else the first on the PATH that will do. With a wheel, a runtime will do."""
    return _find(os.environ.get("JAVA_HOME", "").strip('" '), os.environ.get("PATH", ""))


def compile_java(
    source_dir: Path, classpath: Sequence[Path], options: Sequence[str] = (), resources: Path | None = None
) -> Path:
    """A jar of the compiled sources and of the files in `resources`. `options` go to javac."""
    jdk = find_jdk()
    sources, data = _files(source_dir, "*.java"), _files(resources, "*") if resources else {}
    contents = [f"{name} {cache.file_sha256(path)}" for name, path in (sources | data).items()]
    key = cache.key_of([jdk.version, *options, *contents, *map(_identity, classpath)])

    def fill(folder: Path) -> None:
        (classes := folder / "classes").mkdir()
        javac(jdk, list(sources.values()), classpath, classes, options)
        with zipfile.ZipFile(folder / "classes.jar", "w") as jar:
            for name, path in (_files(classes, "*.class") | data).items():
                jar.writestr(zipfile.ZipInfo(name), path.read_bytes())
        shutil.rmtree(classes)

    return cache.entry("java", key, fill) / "classes.jar"


def javac(jdk: Jdk, sources: Sequence[Path], classpath: Sequence[Path], output: Path, options: Sequence[str]) -> None:
    defaults = ["--release", OLDEST, "-encoding", "UTF-8", "-proc:none", "-nowarn"]
    search = os.pathsep.join(map(str, [*classpath, output]))
    arguments = [*defaults, *options, "-d", output, "-cp", search, *sources]
    with ScratchFolder() as folder:
        listing = Path(folder, "arguments")  # a command line has a length limit
        quoted = (re.sub(r'[\\"]', r"\\\g<0>", str(argument)) for argument in arguments)
        listing.write_bytes(os.fsencode("\n".join(f'"{argument}"' for argument in quoted)))
        command = [str(jdk.javac), "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", f"@{listing}"]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise Incomplete(f"javac {jdk.version} failed; try JDK {OLDEST}:\n{done.stdout}{done.stderr}".strip())


def _tool(home: Path, name: str) -> Path:
    return home / "bin" / (f"{name}.exe" if os.name == "nt" else name)


@lru_cache
def _find(java_home: str, search_path: str) -> Jdk:
    if java_home:
        if not shutil.which(java := _tool(Path(java_home), "java")):
            raise BadInput(f"JAVA_HOME is {java_home}, which has no bin/java; unset it, or {_INSTALL} and name that")
        return _usable(java, "and set JAVA_HOME to it")
    refusals = []
    for found in filter(None, (shutil.which("java", path=folder) for folder in search_path.split(os.pathsep))):
        try:
            return _usable(Path(found), "and put it on the PATH")
        except BadInput as refusal:
            refusals.append(refusal)
    raise refusals[0] if refusals else BadInput(f"there is no Java on the PATH and JAVA_HOME is not set; {_INSTALL}")


def _usable(java: Path, then: str) -> Jdk:
    jdk = _from_release_file(java) or _by_asking(java)
    if jdk is None:
        raise BadInput(f"{java} does not run; {_INSTALL} {then}")
    if jdk.major < OLDEST:
        raise BadInput(f"Java {jdk.version} at {jdk.home} is too old; {_INSTALL} {then}")
    if _NEEDS_JAVAC and not jdk.javac.is_file():
        raise BadInput(f"Java at {jdk.home} is only a runtime, with no javac; {_INSTALL} {then}")
    return jdk


def _from_release_file(java: Path) -> Jdk | None:
    home = java.resolve().parent.parent
    try:
        version = re.search(r'^JAVA_VERSION="(.+?)"', (home / "release").read_text(errors="replace"), re.MULTILINE)
    except OSError:
        return None
    return Jdk(home, version[1]) if version else None


def _by_asking(java: Path) -> Jdk | None:
    """For a `java` that only forwards to the real one, as on macOS and under version managers."""
    command = [str(java), "-XshowSettings:properties", "-version"]
    try:
        answer = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=20).stderr
    except (OSError, subprocess.TimeoutExpired):
        return None
    found = dict(re.findall(r"^\s*java\.(home|version) = (.+)$", answer, re.MULTILINE))
    return Jdk(Path(found["home"]).resolve(), found["version"]) if len(found) == 2 else None


def _identity(path: Path) -> str:
    """A path in the cache is named after its content already, which saves reading hundreds of megabytes."""
    if path.is_relative_to(root := cache.root()):
        return path.relative_to(root).as_posix()
    return cache.file_sha256(path)


def _files(folder: Path, pattern: str) -> dict[str, Path]:
    return {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob(pattern)) if path.is_file()}
