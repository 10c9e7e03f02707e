"""Builds sample.apk and its fixed twin from app/. Needs a JDK and aapt: `python data/sample/build.py`."""

import shutil
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path[:0] = [str(HERE.parents[1]), str(HERE.parents[1] / "stages")]

from tests.support.apk_builder import build_apk, folder_digest  # noqa: E402

VARIANT = """package com.example.pantry;
final class Variant { static final boolean BUGGY = %s; static final String SOURCES = "%s"; }"""
BUILDS = {"sample.apk": ("true", "1", "1.0"), "sample-fixed.apk": ("false", "2", "1.1")}


def sources_digest() -> str:
    """Goes into each APK, so that a test can tell a stale one whatever JDK it runs on."""
    return folder_digest(HERE / "app")


def build(name: str) -> Path:
    buggy, code, version = BUILDS[name]
    options = ["--version-code", code, "--version-name", version]
    return build_apk(
        HERE / "app", generated={"Variant.java": VARIANT % (buggy, sources_digest())}, aapt_options=options
    )


if __name__ == "__main__":
    for name in BUILDS:
        print(shutil.copyfile(build(name), HERE / name))
