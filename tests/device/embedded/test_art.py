"""App code gets Android's behaviour where the JDK's differs. The probes are in libcore/Probes.java."""

import zipfile
from pathlib import Path

import pytest

from droidsweep.device.embedded import jars
from droidsweep.device.embedded.jdk import compile_java
from droidsweep.device.embedded.translation import JVM_FLAGS, translate
from tests.support.dex_programs import app_of, dex, java, with_host, zip_of

pytestmark = pytest.mark.device

HERE = Path(__file__).parent
ON_ANDROID = {
    "comment": "true",
    "quoted comment": "true",
    "posix": "x1éx",
    "word": "true",
    "folding": "true",
    "script": "true",
    "difference": "xbx",
    "source": r"\d+(?#n)8",
    "lone brace": "PatternSyntaxException",
    "good braces": "true",
    "split": "[a, b][a, b]",
    "dollar": "IllegalArgumentException",
    "uuid kind": "4 2",
    "seeded": "236",
    "identity": "true",
    "date": "2025 Sun c",
    "own static": "-1",
    "vm": "Dalvik4",
    "property": "null",
    "default zone": "UTC",
    "handler": "true",
    "su": "IOException",
    "program": "IOException (limit)",
    "dumped log": "-1",
    "log through a shell": "true",
    "other command in a shell": "IOException (limit)",
    "library": "UnsatisfiedLinkError (limit)",
    "library that the app lacks": "UnsatisfiedLinkError",
    "card": "/storage/emulated/0/a.txt",
    "file date": "0",
    "members": "[zip, amble, walk]",
    "first field": "apple",
    "jdk field": "true",
    "growing pool": "3 1",
    "typed array": "ClassCastException",
    "sort while iterating": "ConcurrentModificationException",
    "index zero": "IllegalFormatArgumentIndexException",
    "class value": "ClassValue",
    "remove last": "[1, 2]",
    "remove last but one": "ConcurrentModificationException",
    "newer methods": "[3, 1, 2] 2",
    "own classes": "true",
    "other dex": "DeviceLimit (limit)",
    "lacking": "ClassNotFoundException (limit)",
    "padding": "16",
    "providers": "20 BC BKS",
    "dom": "b",
    "sax": "[a, b]",
    "apache": "DefaultHttpClient",
    "counter": "2",
}
FOR_OLD_TARGETS = {
    "split": "[, a, b][a, b]",
    "typed array": "1",
    "sort while iterating": "[1, 2]",
    "dollar": "ax$b",
    "index zero": "a",
    "class value": "ClassNotFoundException",
}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """The outcomes of three processes in one JVM: two alike, then one with another seed and an old target."""
    folder = tmp_path_factory.mktemp("art")
    with zipfile.ZipFile(compile_java(HERE / "libcore", [jars.framework(35).plain])) as jar:
        classes = {name: jar.read(name) for name in jar.namelist()}
    newer = classes["programs/Newer.class"]
    classes["programs/Newer.class"] = newer.replace(b"\x0fjava/util/Deque", b"\x0ejava/util/List")
    with zipfile.ZipFile(dex([zip_of(folder / "probes.jar", classes)], "--min-api", "35")) as code:
        members = {"classes.dex": code.read("classes.dex"), "lib/arm64-v8a/libsqlcipher.so": b""}
    app = app_of(zip_of(folder / "app.apk", members))
    flags = [*JVM_FLAGS, "--add-opens=java.base/jdk.internal.access=ALL-UNNAMED", "-XX:TieredStopAtLevel=1"]
    flags += ["-Duser.timezone=UTC", "-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8"]
    flags += [f"-Djava.io.tmpdir={folder}"]
    arguments = [translate(app).jar, *app.apks, "1:35", "1:35", "2:23"]
    printed = java(with_host(HERE / "art_runner"), *flags, "RunWithArt", *arguments).stdout
    return [dict(line.split("=", 1) for line in run.splitlines()) for run in printed.strip().split("\n\n")]


def fixed(run):
    return {name: outcome for name, outcome in run.items() if not name.startswith("random ")}


def test_the_library_behaves_as_on_android(runs):
    assert fixed(runs[0]) == ON_ANDROID


def test_an_old_target_keeps_its_old_behaviour(runs):
    assert fixed(runs[2]) == ON_ANDROID | FOR_OLD_TARGETS


def test_a_run_repeats_and_leaves_nothing_behind(runs):
    assert runs[1] == runs[0]


def test_each_source_of_randomness_follows_the_seed(runs):
    drawn = runs[0].keys() - fixed(runs[0]).keys() - {"random identity"}
    assert len(drawn) == 7
    assert [name for name in drawn if runs[2][name] == runs[0][name]] == []
