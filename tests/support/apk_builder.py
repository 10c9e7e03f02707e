"""Builds a signed APK with no Android SDK: aapt, javac, D8 or R8, and apksig.

An app is a folder with AndroidManifest.xml and java/, and optionally res/ and assets/. If it has a proguard-rules.pro,
R8 shrinks it. Java compiles against API 35, but XML links against API 28, the newest resource table of ours that
Debian's aapt can read. Resource ids never change, so the result is valid on every level.
"""

import os
import shutil
import struct
import subprocess
import tempfile
import zipfile
from functools import partial
from pathlib import Path

from droidsweep.base import cache
from droidsweep.base.errors import BadInput
from droidsweep.device.embedded import jars
from droidsweep.device.embedded.jdk import compile_java, find_jdk, javac
from tests.support.debug_key import debug_key

MIN_API = 24
NO_AAPT = "aapt is not on the PATH; install it (`apt install aapt`, or the Android SDK's build tools)"


def build_apk(source, *, generated=None, aapt_options=(), libraries=()):
    """The app's APK, cached by its sources. `generated` adds Java files, as {name: text}, and `libraries` jars."""
    generated = generated or {}
    tools = [cache.file_sha256(Path(__file__)), find_jdk().version, *(jar.name for jar in libraries)]
    key = cache.key_of([folder_digest(Path(source)), repr(generated), *aapt_options, *tools])
    fill = partial(_build, Path(source), generated, aapt_options, libraries)
    return cache.entry("test-apps", key, fill) / "app.apk"


def relinked(apk, source, aapt_options):
    """The same code with its manifest and resources linked again, which saves a second run of R8."""

    def fill(folder):
        with tempfile.TemporaryDirectory() as name, zipfile.ZipFile(apk) as built:
            work = Path(name)
            built.extractall(work / "dex", [member for member in built.namelist() if member.endswith(".dex")])
            link_resources(source, work / "resources.apk", aapt_options)
            _pack(work)
            _sign(work / "unsigned.apk", folder / "app.apk")

    return cache.entry("test-apps", cache.key_of([apk.parent.name, *aapt_options]), fill) / "app.apk"


def folder_digest(folder):
    files = sorted(path for path in folder.rglob("*") if path.is_file() and not path.name.startswith("."))
    return cache.key_of(f"{path.relative_to(folder).as_posix()} {cache.file_sha256(path)}" for path in files)


def app_or_skip(name, **options):
    """For tests: the APK of tests/apps/NAME."""
    import pytest

    if not shutil.which("aapt"):
        pytest.skip(NO_AAPT)
    return build_apk(Path(__file__).parents[1] / "apps" / name, **options)


def link_resources(source, target, options=()):
    """Writes an APK that holds only the compiled manifest, resources and assets."""
    if not shutil.which("aapt"):
        raise BadInput(NO_AAPT)
    folders = [(flag, source / name) for flag, name in (("-S", "res"), ("-A", "assets")) if (source / name).is_dir()]
    manifest, framework = source / "AndroidManifest.xml", jars.framework(28).plain
    _run("aapt", "package", "-f", "-M", manifest, "-I", framework, "-F", target, *sum(folders, ()), *options)


def _build(source, generated, aapt_options, libraries, folder):
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        for part in "generated", "classes", "dex":
            (work / part).mkdir()
        for file_name, text in generated.items():
            (work / "generated" / file_name).write_text(text, encoding="utf-8")
        outputs = ["-J", work / "generated", "-G", work / "manifest.pro"]
        link_resources(source, work / "resources.apk", [*outputs, *aapt_options])
        sources = sorted([*(source / "java").rglob("*.java"), *(work / "generated").rglob("*.java")])
        javac(find_jdk(), sources, [jars.framework(35).plain, *libraries], work / "classes", ["-g"])
        _dex(source, work, libraries)
        _pack(work)
        _sign(work / "unsigned.apk", folder / "app.apk")


def _dex(source, work, libraries):
    tool = ["com.android.tools.r8.D8", "--debug"]
    if (rules := source / "proguard-rules.pro").exists():
        tool = ["com.android.tools.r8.R8", "--release", "--pg-conf", rules, "--pg-conf", work / "manifest.pro"]
        tool += ["--lib", jars.framework(35).plain, "--lib", find_jdk().home]
    classes = sorted((work / "classes").rglob("*.class"))
    _java(jars.libraries("r8"), *tool, "--min-api", MIN_API, "--output", work / "dex", *classes, *libraries)


def _pack(work):
    """Stores every file at a multiple of four bytes, which Android demands of resources.arsc, and with no date."""
    with zipfile.ZipFile(work / "resources.apk") as resources:
        members = {name: resources.read(name) for name in resources.namelist()}
    members |= {path.name: path.read_bytes() for path in (work / "dex").glob("*.dex")}
    with (work / "unsigned.apk").open("wb") as file, zipfile.ZipFile(file, "w") as apk:
        for name, data in sorted(members.items()):
            member = zipfile.ZipInfo(name)
            member.create_system = 0
            padding = -(file.tell() + 30 + len(name.encode()) + 6) % 4
            member.extra = struct.pack("<3H", 0xD935, 2 + padding, 4) + bytes(padding)  # apksig's alignment field
            apk.writestr(member, data)


def _sign(unsigned, signed):
    libraries = jars.libraries("r8")
    signer = compile_java(Path(__file__).with_name("signer"), libraries)
    internals = "--add-exports=java.base/sun.security.x509=ALL-UNNAMED"
    _java([signer, *libraries], internals, "Sign", *debug_key(), unsigned, signed)


def _java(classpath, *arguments):
    quick = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
    _run(find_jdk().java, *quick, "-cp", os.pathsep.join(map(str, classpath)), *arguments)


def _run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise RuntimeError(f"{Path(command[0]).name} failed:\n{done.stdout}{done.stderr}")
