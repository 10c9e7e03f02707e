"""Builds the three sample APKs from app/. Needs a JDK and aapt: `python data/sample/build.py`."""

import shutil
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path[:0] = [str(HERE.parents[1]), str(HERE.parents[1] / "stages")]

from tests.support.apk_builder import build_apk, folder_digest  # noqa: E402

VARIANT = """package com.example.pantry;
final class Variant { static final boolean BUGGY = %s, NEXT = %s; static final String SOURCES = "%s"; }"""
BUILDS = {"sample.apk": 0, "sample-fixed.apk": 1, "sample-next.apk": 2}  # the minor version of each
REWORDED = ">Use one<", ">Take one<"  # in the next build


def sources_digest() -> str:
    """Goes into each APK, so that a test can tell a stale one whatever JDK it runs on."""
    return folder_digest(HERE / "app")


def build(name: str, proguard_rules: str | None = None) -> Path:
    minor = BUILDS[name]
    variant = VARIANT % (str(minor == 0).lower(), str(minor == 2).lower(), sources_digest())
    with tempfile.TemporaryDirectory() as folder:
        source = shutil.copytree(HERE / "app", Path(folder, "app"))
        if minor == 2:
            strings = source / "res" / "values" / "strings.xml"
            strings.write_text(strings.read_text().replace(*REWORDED))
        if proguard_rules is not None:
            (source / "proguard-rules.pro").write_text(proguard_rules)
        options = ["--version-code", str(minor + 1), "--version-name", f"1.{minor}"]
        return build_apk(source, generated={"Variant.java": variant}, aapt_options=options)


if __name__ == "__main__":
    for name in BUILDS:
        print(shutil.copyfile(build(name), HERE / name))
