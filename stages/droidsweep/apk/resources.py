"""An app's resource table. The names of resources are English in nearly every app, whatever language it shows."""

import contextlib
import json
import zipfile
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from droidsweep.apk.manifest import Manifest
from droidsweep.base import cache

_DEFAULT_LOCALE = "\0\0"  # as androguard writes it
_LONGEST_LABEL = 200


class Resources(NamedTuple):
    names: dict[int, str]  # by id, as "type/name"
    strings: list[tuple[bool, str, str]]  # whether it is a translation, its name, and its text


@lru_cache(maxsize=2)
def resources(apks: tuple[Path, ...]) -> Resources:
    if not (readable := list(filter(zipfile.is_zipfile, apks))):
        return Resources({}, [])

    def write(folder: Path) -> None:
        found = Resources({}, [])
        for apk in readable:
            _read(apk, found)
        (folder / "table.json").write_text(json.dumps([list(found.names.items()), found.strings]))

    folder = cache.entry("resources", cache.key_of(map(cache.file_sha256, readable)), write)
    names, strings = json.loads((folder / "table.json").read_text())
    return Resources(dict(names), list(map(tuple, strings)))


@lru_cache(maxsize=2)
def string_names(apks: tuple[Path, ...]) -> Mapping[str, str]:
    """By the text in any locale, in lower case. Of several names, the default locale's and then the shortest wins."""
    labels = (found for found in resources(apks).strings if 0 < len(found[2]) <= _LONGEST_LABEL)
    ranked = sorted(labels, key=lambda found: (found[0], len(found[1]), found[1]), reverse=True)
    return {text.strip().casefold(): name for _, name, text in ranked}


def _read(apk: Path, into: Resources) -> None:
    with contextlib.suppress(Exception):  # an APK may have no table, and androguard has no error type of its own
        table = Manifest(apk).resources
        for package in table.get_packages_names():
            for locale in table.get_locales(package):
                for name, text in table.values[package][locale].get("string", ()):
                    into.strings.append((locale != _DEFAULT_LOCALE, name, text))
            for kind, ids in table.resource_keys[package].items():
                into.names.update({number: f"{kind}/{name}" for name, number in ids.items()})
