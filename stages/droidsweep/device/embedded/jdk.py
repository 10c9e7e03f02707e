"""Finds the user's JDK, and compiles the Java that ships as source."""

import os
import re
import shutil
import subprocess
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

from droidsweep.base import cache
from droidsweep.base.errors import BadInput, Incomplete
from droidsweep.base.scratch import ScratchFolder

OLDEST = 17
_INSTALL = f"install a JDK {OLDEST} or newer (such as `apt install default-jdk` or `brew install --cask temurin`)"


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
    """The JDK at JAVA_HOME, else the first on the PATH that will do."""
    return _find(os.environ.get("JAVA_HOME", "").strip('" '), os.environ.get("PATH", ""))


def compile_java(source_dir: Path, classpath: Sequence[Path], options: Sequence[str] = ()) -> Path:
    """A jar of the folder's compiled sources and its other files. `options` go to javac."""
    jdk = find_jdk()
    files = sorted(path for path in source_dir.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    sources = [f"{path.relative_to(source_dir).as_posix()} {cache.file_sha256(path)}" for path in files]
    key = cache.key_of([jdk.version, *options, *sources, *map(_identity, classpath)])
    return cache.entry("java", key, partial(_build, jdk, source_dir, files, classpath, options)) / "classes.jar"


def javac(jdk: Jdk, sources: Sequence[Path], classpath: Sequence[Path], output: Path, options: Sequence[str]) -> None:
    # javac refuses --release together with access to the JDK's internals.
    opens_jdk = any(option.startswith("--add-exports") for option in options)
    level = ["-source", str(OLDEST), "-target", str(OLDEST)] if opens_jdk else ["--release", str(OLDEST)]
    search = os.pathsep.join(map(str, [*classpath, output]))
    arguments = [*level, "-encoding", "UTF-8", "-proc:none", "-nowarn", *options, "-d", output, "-cp", search, *sources]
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
    if not jdk.javac.is_file():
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
    files = sorted(file for file in path.rglob("*") if file.is_file()) if path.is_dir() else [path]
    return cache.key_of(map(cache.file_sha256, files))


def _build(
    jdk: Jdk, source_dir: Path, files: list[Path], classpath: Sequence[Path], options: Sequence[str], folder: Path
) -> None:
    classes = folder / "classes"
    classes.mkdir()
    javac(jdk, [path for path in files if path.suffix == ".java"], classpath, classes, options)
    members = {path.relative_to(classes): path for path in sorted(classes.rglob("*.class"))}
    members |= {path.relative_to(source_dir): path for path in files if path.suffix != ".java"}
    with zipfile.ZipFile(folder / "classes.jar", "w") as jar:
        for name, path in members.items():
            jar.writestr(zipfile.ZipInfo(name.as_posix()), path.read_bytes())
    shutil.rmtree(classes)
