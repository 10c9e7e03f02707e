import os
import zipfile

import pytest

from droidsweep.base.errors import BadInput, Incomplete
from droidsweep.device.embedded.jdk import compile_java, find_jdk


def install(home, version, tools=("java", "javac"), script=""):
    (home / "bin").mkdir(parents=True)
    for tool in tools:
        (home / "bin" / tool).write_text(f"#!/bin/sh\n{script}")
        (home / "bin" / tool).chmod(0o755)
    if version:
        (home / "release").write_text(f'IMPLEMENTOR="x"\nJAVA_VERSION="{version}"\n')
    return home


@pytest.fixture
def find(monkeypatch):
    def find(*homes, java_home=""):
        monkeypatch.setenv("JAVA_HOME", str(java_home))
        monkeypatch.setenv("PATH", os.pathsep.join(str(home / "bin") for home in homes))
        return find_jdk()

    return find


def test_java_home_beats_the_path(find, tmp_path):
    assert find(install(tmp_path / "a", "17.0.2"), java_home=install(tmp_path / "b", "21")).major == 21


def test_an_old_java_early_on_the_path_is_passed_over(find, tmp_path):
    assert find(install(tmp_path / "a", "11.0.2"), install(tmp_path / "b", "25-ea")).home == tmp_path / "b"


def test_a_forwarding_java_is_asked_for_its_home(find, tmp_path):
    real = install(tmp_path / "real", "21.0.1")
    script = f"echo '    java.home = {real}' >&2; echo '    java.version = 21.0.1' >&2"
    assert find(install(tmp_path / "shim", None, ["java"], script)).javac == real / "bin" / "javac"


@pytest.mark.parametrize(
    ("version", "tools", "cause"),
    [
        ("1.8.0_392", ("java", "javac"), "1.8.0_392 .* too old"),
        ("17.0.2", ("java",), "only a runtime"),
        (None, ("java", "javac"), "does not run"),
        ("17", (), "no Java on the PATH"),
    ],
)
def test_a_java_that_will_not_do(find, tmp_path, version, tools, cause):
    with pytest.raises(BadInput, match=f"{cause}.*install a JDK 17"):
        find(install(tmp_path, version, tools))


def test_a_wrong_java_home_is_not_silently_ignored(find, tmp_path):
    with pytest.raises(BadInput, match="JAVA_HOME is"):
        find(install(tmp_path / "a", "17"), java_home=tmp_path / "gone")


@pytest.mark.device
def test_a_jar_is_compiled_again_only_when_its_inputs_change(tmp_path, monkeypatch):
    monkeypatch.setenv("DROIDSWEEP_CACHE", str(tmp_path / "my cache"))
    (library := tmp_path / "library").mkdir()
    (user := tmp_path / 'a "user"').mkdir()
    (library / "A.java").write_text("class A { static final int N = 1; }")
    (user / "B.java").write_text("class B { int n = A.N; }")
    (resources := tmp_path / "resources").mkdir()
    (resources / "data.txt").write_text("kept")
    first = compile_java(user, [compile_java(library, [])], resources=resources)
    made = first.stat().st_mtime_ns
    assert zipfile.ZipFile(first).namelist() == ["B.class", "data.txt"]
    assert compile_java(user, [compile_java(library, [])], resources=resources).stat().st_mtime_ns == made

    (library / "A.java").write_text("class A {}")
    with pytest.raises(Incomplete, match=r"B\.java:1"):
        compile_java(user, [compile_java(library, [])])
