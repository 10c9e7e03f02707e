"""The folder or bucket that holds all sweeps. Its files name each other by relative paths, so it can be moved."""

import contextlib
import dataclasses
import itertools
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from droidsweep.apk.app import App
from droidsweep.base.errors import BadInput, Denied
from droidsweep.store import durable, locks
from droidsweep.store.location import locate
from droidsweep.store.mirror import mirror_of, open_mirror
from droidsweep.store.records import FORMAT, Decision, StoreRecord, SweepRecord
from droidsweep.store.run import Run
from droidsweep.store.sweep import MAPPING, Sweep

T = TypeVar("T", Sweep, Run)


class Store:
    """A store's folder. Opening one changes nothing on disk; the first sweep makes the folder.

    The `root` of one in a bucket is its mirror. Open it by its URL again to see the sweeps that other hosts have added.
    """

    def __init__(self, root: str | os.PathLike[str] | None = None) -> None:
        place = locate(root)
        self.root = open_mirror(place).root if isinstance(place, str) else place
        self.mirror = mirror_of(self.root)
        if self.root.exists() and not self.root.is_dir():
            raise BadInput(f"the store {self.root} is a file; give --store a folder")
        durable.refuse_links(self.root, ("store.json", "store.lock", "import.lock", "apks", "triage", "trash"))
        durable.refuse_links(self.root, ("sweeps",), deep=False)
        durable.refuse_links(self.root / "sweeps", deep=False)  # each sweep checks its own folder
        record = durable.read(self.root / "store.json", StoreRecord)
        if record and record.format > FORMAT:
            raise BadInput(f"the store {self} has format {record.format}, from a newer droidsweep; upgrade")

    def __str__(self) -> str:
        """What `--store` calls it."""
        return self.mirror.bucket.url if self.mirror else str(self.root)

    def require(self) -> None:
        """Raises BadInput if the folder is missing, so that a mistyped path does not read as an empty store."""
        if not (self.root / "store.json" if self.mirror else self.root).exists():
            raise BadInput(f"there is no store at {self}; run `droidsweep sweep APP.apk`, or check --store")

    def sweeps(self) -> list[Sweep]:
        """All sweeps, oldest first."""
        if self.mirror and not self.mirror.is_whole:
            self.mirror.pull(self.root)
        sweeps = [Sweep(path.parent) for path in self.root.glob("sweeps/*/sweep.json")]
        return sorted(filter(_is_there, sweeps), key=lambda sweep: sweep.record.started)

    @contextlib.contextmanager
    def steady(self) -> Iterator[None]:
        """Locks the store, so that no sweep is added or removed meanwhile."""
        with contextlib.ExitStack() as stack:
            with contextlib.suppress(OSError, Denied):  # a store that cannot be written can still be read
                stack.enter_context(locks.held(self.root / "store.lock"))
            if self.mirror:
                self.mirror.is_whole = False
            yield

    def find_sweep(self, sweep_id: str) -> Sweep | None:
        """The sweep with exactly this id, if it is still stored."""
        folder = self.root / "sweeps" / sweep_id
        if self.mirror and not self.mirror.is_whole and folder.name == sweep_id != "..":
            self.mirror.pull(folder)
        return Sweep(folder) if folder.name == sweep_id and (folder / "sweep.json").exists() else None

    def sweep(self, name: str | None = None) -> Sweep:
        """The sweep whose id is or starts with `name`; by default the newest."""
        if name and (sweep := self.find_sweep(name)):
            return sweep
        if not (sweeps := self.sweeps()):
            raise BadInput(f"the store {self} has no sweep; run `droidsweep sweep APP.apk`, or check --store")
        return _by_prefix(sweeps, name, "sweep") if name else sweeps[-1]

    def old_build(self, sweep: Sweep, name: str) -> App:
        """The build that the sweep is compared with, or else the stored build of its app whose digest starts so."""
        for other in itertools.chain([sweep], self.sweeps() if name else ()):
            if other.app.package != sweep.app.package:
                continue
            if other.old_app and other.old_app.sha256.startswith(name) and other.old_build:
                return other.old_build
            if name and other.app.sha256.startswith(name) and not other.is_import:
                return other.build
        raise BadInput(f"the store lacks the old build {name}".strip() + "; name it with --against OLD.apk")

    def run(self, name: str) -> Run:
        """The run whose id starts with `name`."""
        return _by_prefix([run for sweep in self.sweeps() for run in sweep.runs()], name, "run")

    def add_sweep(
        self,
        app: App,
        channel: str,
        stages: Sequence[str],
        settings: dict[str, Any],
        mapping: Path | None = None,
        fill: Callable[[Path], None] = lambda _: None,
        old_app: App | None = None,
        old_sweep: str | None = None,
    ) -> Sweep:
        """`fill` puts files into the sweep's folder before the sweep appears."""
        started = datetime.now(UTC)
        folder = self.root / "sweeps" / f"{started:%Y%m%d-%H%M%S}-{durable.token()[:4]}"
        self.make()
        with self._writing(), self.steady():
            while self.find_sweep(folder.name) or folder.exists():
                folder = folder.with_name(f"{folder.name[:-4]}{durable.token()[:4]}")
            if mapping:
                _copy(mapping, folder / MAPPING)
            fill(folder)
            for path in folder.rglob("[!.]*") if self.mirror else ():
                if path.is_file() and path.name != MAPPING:
                    durable.upload(path)
            record = SweepRecord(
                started=started,
                app=self._keep(app),
                channel=channel,
                stages=tuple(stages),
                settings=settings,
                old_app=old_app and self._keep(old_app),
                old_sweep=old_sweep,
            )
            durable.publish(folder / "sweep.json", record)
        return Sweep(folder)

    def make(self) -> None:
        with self._writing():
            durable.publish(self.root / "store.json", StoreRecord(format=FORMAT))

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise BadInput(
                f"cannot write the store {self.root}: {error.strerror}; give --store a writable folder "
                "on a file system with hard links"
            ) from error

    def _keep(self, app: App) -> App:
        """Copies the APKs in, so that a finding still replays after the build has been overwritten."""
        kept = tuple(Path("apks", app.sha256[:16], apk.name) for apk in app.apks)
        if self.mirror:
            self.mirror.pull(self.root / "apks")  # `gc` on another host may have removed the build
        for source, relative in zip(app.apks, kept, strict=True):
            if not (target := self.root / relative).exists():
                _copy(source, target)
        return dataclasses.replace(app, apks=kept)

    def decide(self, decision: Decision) -> None:
        name = f"{decision.decided:%Y%m%d-%H%M%S}-{durable.token()}.json"
        with self._writing():
            durable.publish(self.root / "triage" / name, decision)

    def decisions(self) -> list[Decision]:
        """All triage decisions, oldest first."""
        durable.pull(self.root / "triage")
        decisions = (durable.read(path, Decision) for path in self.root.glob("triage/[0-9]*.json"))
        return sorted(filter(None, decisions), key=lambda decision: decision.decided)


def _by_prefix(items: Sequence[T], prefix: str, noun: str) -> T:
    matches = [item for item in items if item.id.startswith(prefix)]
    if len(matches) != 1:
        count = f"several {noun}s start" if matches else f"no {noun} starts"
        raise BadInput(f"{count} with {prefix!r}; list them with `droidsweep sql 'from {noun}s'`")
    return matches[0]


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    durable.replace(target, shutil.copyfile(source, target.with_name(f".{durable.token()}")))


def _is_there(sweep: Sweep) -> bool:
    """False if `gc` removed it a moment ago."""
    try:
        return bool(sweep.record)
    except durable.Damaged:
        if sweep.folder.exists():
            raise
        return False
