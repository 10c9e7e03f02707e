"""The sample app in another language, with the translation as its default resources.

`python -m tests.support.translated_sample de FOLDER` writes both builds, the seed flows and the demo's settings.
"""

import csv
import re
import shutil
import sys
from pathlib import Path

from tests.support.apk_builder import build_apk

SAMPLE = Path(__file__).parents[2] / "data" / "sample"
TRANSLATIONS = Path(__file__).parents[1] / "sample" / "translations.tsv"
VARIANT = "package com.example.pantry; final class Variant { static final boolean BUGGY = %s, NEXT = false; }"


def translations(language):
    with TRANSLATIONS.open(encoding="utf-8", newline="") as file:
        return {row["en"]: row[language] for row in csv.DictReader(file, delimiter="\t")}


def translate_sample(language, folder, *, buggy=True):
    """Returns the APK. A string with no translation is an error."""
    texts = translations(language)
    shutil.copytree(SAMPLE, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.apk", "build.py"))
    patterns = {
        "app/res/values/*.xml": r'(<string name="\w+">|<item>)([^<]*)',
        "seed-*.yaml": r"(On: )(.+)",
    }
    for files, pattern in patterns.items():
        for path in folder.glob(files):
            translated = re.sub(pattern, lambda found: found[1] + texts[found[2]], path.read_text(encoding="utf-8"))
            path.write_text(translated, encoding="utf-8")
    apk = build_apk(folder / "app", generated={"Variant.java": VARIANT % str(buggy).lower()})
    return shutil.copyfile(apk, folder / ("sample.apk" if buggy else "sample-fixed.apk"))


if __name__ == "__main__":
    for buggy in True, False:
        print(translate_sample(sys.argv[1], Path(sys.argv[2]), buggy=buggy))
