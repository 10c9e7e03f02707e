"""The names of an app's string resources. They are English in nearly every app, whatever language it shows."""

import contextlib
import json
import zipfile
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from droidsweep.apk.manifest import Manifest
from droidsweep.base import cache

_DEFAULT_LOCALE = "\0\0"  # as androguard writes it
_LONGEST = 200  # a longer text is no label


@lru_cache(maxsize=2)
def string_names(apks: tuple[Path, ...]) -> Mapping[str, str]:
    """By the text in any locale, in lower case. Of several names, the default locale's and then the shortest wins."""
    if not (readable := list(filter(zipfile.is_zipfile, apks))):
        return {}

    def write(folder: Path) -> None:
        ranked = sorted((found for apk in readable for found in _strings(apk)), reverse=True)
        (folder / "names.json").write_text(json.dumps({text: name for *_, name, text in ranked}))

    folder = cache.entry("string-names", cache.key_of(map(cache.file_sha256, readable)), write)
    return dict(json.loads((folder / "names.json").read_text()))


def _strings(apk: Path) -> Iterator[tuple[bool, int, str, str]]:
    with contextlib.suppress(Exception):  # an APK may have no table, and androguard has no error type of its own
        table = Manifest(apk).resources
        for package in table.get_packages_names():
            for locale in table.get_locales(package):
                for name, text in table.values[package][locale].get("string", ()):
                    if 0 < len(text) <= _LONGEST:
                        yield locale != _DEFAULT_LOCALE, len(name), name, text.strip().casefold()
