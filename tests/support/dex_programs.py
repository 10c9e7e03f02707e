"""Takes plain Java through D8 or R8 and the translator, and runs it on a bare JVM with the app's class loader."""

import os
import subprocess
import zipfile
from pathlib import Path

from droidsweep.apk.app import App
from droidsweep.base import cache
from droidsweep.device.embedded import jars, java_modules
from droidsweep.device.embedded.jdk import compile_java, find_jdk
from droidsweep.device.embedded.translation import JVM_FLAGS, translate

_RUNNER = Path(__file__).parents[1] / "device" / "embedded" / "runner"


def java(classpath, *arguments):
    command = [find_jdk().java, "-XX:+UseSerialGC", "-cp", os.pathsep.join(map(str, classpath)), *arguments]
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
    return done


def dex(inputs, *options, rules=None):
    """A zip of dex files, by R8 in full mode if there are `rules` and else by D8."""

    def build(folder):
        tool = ["com.android.tools.r8.D8"]
        if rules is not None:
            (folder / "rules.pro").write_text(rules)
            tool = ["com.android.tools.r8.R8", "--pg-conf", folder / "rules.pro"]
        output = ["--lib", find_jdk().home, "--output", folder / "app.zip"]
        java(jars.libraries("r8"), "-XX:TieredStopAtLevel=1", *tool, *options, *output, *inputs)

    key = cache.key_of([*map(cache.file_sha256, inputs), *options, str(rules)])
    return cache.entry("test-dex", key, build) / "app.zip"


def zip_of(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return path


def app_of(*apks):
    digest = cache.key_of(map(cache.file_sha256, apks))
    return App(apks, digest, package="programs", version="1", label="", min_sdk=26, target_sdk=35, launcher="")


def run_translated(app, classes, *flags):
    arguments = [translate(app).jar, os.pathsep.join(map(str, app.apks)), *classes]
    return java(_runner_classpath(), *JVM_FLAGS, *flags, "RunMain", *arguments)


def check_kinds(translated_jars):
    """A line for each method that HotSpot could not analyse, and last the count of all methods."""
    return java(_runner_classpath(), "CheckKinds", *translated_jars).stdout.splitlines()


def with_host(runner):
    """The class path for a runner that uses the host's classes. No framework code runs."""
    libraries = [java_modules.jar("host"), *java_modules.libraries("host")]
    return [compile_java(runner, libraries), *libraries]


def _runner_classpath():
    libraries = [java_modules.jar("host"), *jars.libraries("translator")]  # the host's loader needs only ASM
    return [compile_java(_RUNNER, libraries), *libraries]
