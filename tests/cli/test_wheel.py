import os
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest

from droidsweep.base import cache
from droidsweep.cli.demo import sample_file
from droidsweep.device.embedded import java_modules
from tests.support.command import ROOT, droidsweep

pytestmark = pytest.mark.device

OTHER_JAVAS = os.environ.get("DROIDSWEEP_TEST_JAVA_HOMES", "").split(os.pathsep)
FLOW = """appId: com.example.pantry
---
- tapOn: Add item
- tapOn: Name
- inputText: Quince
- setOrientation: LANDSCAPE_LEFT
- setOrientation: PORTRAIT
- droidsweep: process-death
- assertVisible: Quince
- droidsweep: {do: set-text, target: {id: quantity}, text: ""}
- tapOn: Save
"""


def build(kind, source, output):
    code = f"from setuptools import build_meta; build_meta.build_{kind}({str(output)!r})"
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run([sys.executable, "-c", code], cwd=source, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    [made] = output.iterdir()
    return made


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    for folder in "stages", "data/sample":
        ignored = shutil.ignore_patterns("__pycache__", "*.egg-info", "target")
        shutil.copytree(ROOT / folder, source / folder, ignore=ignored)
    for name in "pyproject.toml", "README.md", "LICENSE":
        shutil.copy(ROOT / name, source)
    return source


@pytest.fixture(scope="module")
def installed(source, tmp_path_factory):
    """An unpacked wheel that was built from a source distribution. The compiled Java comes from the cache."""
    folder = tmp_path_factory.mktemp("build")
    with tarfile.open(build("sdist", source, folder / "sdist")) as sdist:
        sdist.extraction_filter = getattr(tarfile, "data_filter", None)
        sdist.extractall(folder / "unpacked")
    with zipfile.ZipFile(build("wheel", next((folder / "unpacked").iterdir()), folder / "wheel")) as wheel:
        wheel.extractall(folder / "installed")
    return folder / "installed"


def files(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix() for path in paths}


def test_the_wheel_has_the_package_its_jars_and_the_sample(source, installed):
    jars = {f"device/embedded/compiled/{module}.jar" for module in ("host", "translator", "rewriter", "gate")}
    assert files(installed / "droidsweep") == files(source / "stages/droidsweep") | jars
    assert {path.name for path in installed.iterdir() if path.suffix not in (".data", ".dist-info")} == {"droidsweep"}
    sample = {path.name for path in installed.glob("*.data/data/share/droidsweep-sample/*")}
    assert sample >= {"sample.apk", "sample-fixed.apk", "planted.toml"}


def test_the_wheel_needs_no_javac(installed, tmp_path):
    (tmp_path / "jre/bin").mkdir(parents=True)
    (tmp_path / "jre/bin/java").touch(0o755)
    (tmp_path / "jre/release").write_text('JAVA_VERSION="17.0.2"\n')
    code = (
        "from droidsweep.device.embedded import java_modules, jdk\n"
        "print(jdk.find_jdk().version, java_modules.jar('host'), sep='\\n')"
    )
    settings = {"PYTHONPATH": installed, "JAVA_HOME": tmp_path / "jre", "DROIDSWEEP_CACHE": tmp_path / "cache"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=os.environ | settings, text=True)
    version, jar = printed.splitlines()
    assert version == "17.0.2"
    assert cache.file_sha256(tmp_path / jar) == cache.file_sha256(java_modules.jar("host"))


@pytest.mark.parametrize("java_home", OTHER_JAVAS)
def test_the_wheel_runs_an_app_on_another_java(installed, java_home, tmp_path):
    if not java_home:
        pytest.skip("DROIDSWEEP_TEST_JAVA_HOMES names no other Java")
    (flow := tmp_path / "flow.yaml").write_text(FLOW)
    done = droidsweep("replay", flow, "--apk", sample_file("sample.apk"), PYTHONPATH=installed, JAVA_HOME=java_home)
    assert done.returncode == 1, done.stdout + done.stderr
    assert "NumberFormatException in EditActivity.readQuantity" in done.stdout
