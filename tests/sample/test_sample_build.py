import os
import re
import runpy
import shutil
import tomllib
import zipfile
from pathlib import Path

import pytest

from droidsweep.apk.load import load_app
from droidsweep.base import cache
from tests.support.apk_builder import NO_AAPT

SAMPLE = Path(__file__).parents[2] / "data" / "sample"
BUILD = runpy.run_path(str(SAMPLE / "build.py"))


def test_the_twin_is_a_later_version_of_the_same_app():
    buggy, fixed = load_app(SAMPLE / "sample.apk"), load_app(SAMPLE / "sample-fixed.apk")
    assert (buggy.package, buggy.components) == (fixed.package, fixed.components)
    assert buggy.version < fixed.version


def test_every_switch_is_a_described_bug():
    bugs = tomllib.loads((SAMPLE / "planted.toml").read_text())["bug"]
    switches = re.findall(r"boolean (\w+) = Variant.BUGGY", next(SAMPLE.rglob("Bugs.java")).read_text())
    assert [bug["name"].upper().replace("-", "_") for bug in bugs] == switches
    assert all(f"`{bug['name']}`" in (SAMPLE / "README.md").read_text() for bug in bugs)


@pytest.mark.parametrize("name", BUILD["BUILDS"])
def test_the_committed_apk_is_built_from_this_source(name):
    code = zipfile.ZipFile(SAMPLE / name).read("classes.dex")
    assert BUILD["sources_digest"]().encode() in code, "run data/sample/build.py"


@pytest.mark.device
def test_two_builds_give_the_same_bytes(monkeypatch):
    if not shutil.which("aapt"):
        pytest.skip(NO_AAPT)
    first = BUILD["build"]("sample.apk")
    entry = cache.entry
    fresh = f"test-apps/again-{os.getpid()}"
    monkeypatch.setattr(
        cache, "entry", lambda kind, key, fill: entry(fresh if kind == "test-apps" else kind, key, fill)
    )
    try:
        second = BUILD["build"]("sample.apk")
        assert first != second and first.read_bytes() == second.read_bytes()
    finally:
        shutil.rmtree(cache.root() / fresh, ignore_errors=True)
