"""The jars that the embedded device runs on. They are fetched once, and then come from the cache."""

import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

from droidsweep.base import cache
from droidsweep.base.console import stderr
from droidsweep.base.errors import BadInput
from droidsweep.device.embedded import pins
from droidsweep.device.embedded.pins import Artifact

Group = Literal["host", "web", "translator", "r8"]
API_LEVELS = (28, 35)

_Entry = tuple[Artifact, ...]  # the files that share one folder of the cache
_Fetch = Callable[[Artifact, Path], None]


@dataclass(frozen=True, slots=True)
class Framework:
    plain: Path  # for javac and the outer class path
    instrumented: Path  # what Robolectric runs


def libraries(group: Group) -> list[Path]:
    artifacts = pins.groups()[group]
    folders = _ensure([(artifact,) for artifact in artifacts], f"the {group} libraries")
    return [folder / _jar_name(artifact) for folder, artifact in zip(folders, artifacts, strict=True)]


def framework(api: int) -> Framework:
    plain, instrumented = _framework_pins(api)
    [folder] = _ensure([(plain, instrumented)], f"Android API {api}")
    return Framework(folder / plain.file_name, folder / instrumented.file_name)


def missing_bytes(api: int) -> int:
    """How much a first run on this API level has yet to fetch; 0 means that it works offline."""
    entries = {(artifact,) for group in ("host", "web", "translator") for artifact in pins.groups()[group]}
    return _missing_bytes([*entries, _framework_pins(api)])


def _framework_pins(api: int) -> _Entry:
    if api not in API_LEVELS:
        raise BadInput(f"the embedded device has no API level {api}; choose {' or '.join(map(str, API_LEVELS))}")
    return pins.groups()[f"android-{api}"]


def _jar_name(artifact: Artifact) -> str:
    return artifact.file_name[:-3] + "jar"


def _key(entry: _Entry) -> str:
    return cache.key_of(artifact.sha256 for artifact in entry)


def _missing_bytes(entries: Sequence[_Entry]) -> int:
    missing = [entry for entry in entries if not cache.has("jars", _key(entry))]
    return sum(artifact.size for entry in missing for artifact in entry)


def _ensure(entries: Sequence[_Entry], what: str) -> list[Path]:
    if not (total := _missing_bytes(entries)):
        return [cache.location("jars", _key(entry)) for entry in entries]
    with _fetching(what, total) as fetch:
        return [cache.entry("jars", _key(entry), partial(_fill, entry, fetch)) for entry in entries]


def _fill(entry: _Entry, fetch: _Fetch, folder: Path) -> None:
    for artifact in entry:
        target = folder / artifact.file_name
        fetch(artifact, target)
        if target.suffix == ".aar":
            with zipfile.ZipFile(target) as library:
                (folder / _jar_name(artifact)).write_bytes(library.read("classes.jar"))
            target.unlink()


@contextmanager
def _fetching(what: str, total: int) -> Iterator[_Fetch]:
    # Imported here so that a run with a full cache does not pay for the HTTP stack.
    from droidsweep.device.embedded import maven, maven_settings

    settings = maven_settings.load_settings()
    stderr.print(f"Fetching {what} ({total / 1e6:.0f} MB, once) into {cache.root()}")
    columns = BarColumn(), DownloadColumn(), TimeRemainingColumn(), TextColumn("{task.description}")
    with Progress(*columns, console=stderr, transient=True, disable=not stderr.is_terminal) as bar:
        task = bar.add_task("", total=total)

        def fetch(artifact: Artifact, target: Path) -> None:
            before = bar.tasks[0].completed
            bar.update(task, description=artifact.file_name)
            maven.fetch(artifact, target, settings, lambda size: bar.update(task, completed=before + size))

        yield fetch
