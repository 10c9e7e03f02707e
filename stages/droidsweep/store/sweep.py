"""A sweep is one build of one app, and the runs made on it."""

import contextlib
import dataclasses
import hashlib
import json
import os
import zipfile
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from filelock import Timeout

from droidsweep.apk.app import App, sha256_of
from droidsweep.base.errors import BadInput
from droidsweep.store import durable, locks
from droidsweep.store.mirror import mirror_of
from droidsweep.store.records import RunRecord, SweepRecord
from droidsweep.store.run import Run

Status = Literal["running", "complete", "partial"]
MAPPING = "mapping.txt"  # R8's, in the folder of a sweep that was given one


class Sweep:
    def __init__(self, folder: Path, granted: dict[str, Any] | None = None) -> None:
        self.folder = folder
        self.granted = granted  # the settings that this process runs it with; they never come from the store alone
        self.id = folder.name

    @cached_property
    def record(self) -> SweepRecord:
        durable.refuse_links(self.folder)
        if (record := durable.read(self.folder / "sweep.json", SweepRecord)) is None:
            raise durable.Damaged(f"{self.folder} has lost its sweep.json; move that folder out of the store")
        return record

    @property
    def store_root(self) -> Path:
        return self.folder.parent.parent

    @property
    def store_name(self) -> str:
        """What `--store` calls its store."""
        mirror = mirror_of(self.folder)
        return mirror.bucket.url if mirror else str(self.store_root)

    def fetch_apks(self) -> None:
        """Puts them at the paths that `app` names, if the store is in a bucket."""
        apps = filter(None, (self.record.app, self.record.old_app))
        durable.fetch(self.store_root, (apk for app in apps for apk in app.apks))

    def file(self, stored: str | Path) -> Path:
        """The file that a row or record names, from the sweep's folder. Raises Damaged if it is outside the store."""
        path = Path(os.path.realpath(self.folder / stored))
        if not path.is_relative_to(self.store_root.resolve()):
            raise durable.Damaged(
                f"sweep {self.id} names {stored}, outside the store; move that sweep out of the store"
            )
        return path

    @property
    def line(self) -> tuple[str, str]:
        """Its package and channel. Sweeps that have the same ones share a history."""
        return self.record.app.package, self.record.channel

    @cached_property
    def app(self) -> App:
        """The app, with the paths of the store's own copy of the APK."""
        return self._in_store(self.record.app)

    @cached_property
    def old_app(self) -> App | None:
        """The build that it is compared with."""
        return self.record.old_app and self._in_store(self.record.old_app)

    def _in_store(self, app: App) -> App:
        root = self.store_root.resolve()  # a sandbox has neither the links nor the folders that a path passes through
        return dataclasses.replace(app, apks=tuple(root / apk for apk in app.apks))

    @cached_property
    def build(self) -> App:
        """As `app`, but checked against the stored digest and package, which name a cache entry and an app to wipe."""
        return self._checked(self.app)

    @cached_property
    def old_build(self) -> App | None:
        """As `old_app`, but checked like `build`."""
        return self.old_app and self._checked(self.old_app)

    def _checked(self, app: App) -> App:
        from droidsweep.apk.manifest import Manifest

        self.fetch_apks()
        try:
            digest = sha256_of(app.apks)
        except OSError as error:
            raise durable.Damaged(f"sweep {self.id} has lost its APK {error.filename}; restore it") from error
        packages = {Manifest(apk).package for apk in app.apks if zipfile.is_zipfile(apk)}  # no other installs
        if digest != app.sha256 or (packages | {app.package}) - {self.app.package}:
            raise durable.Damaged(f"the stored APK is not the build that sweep {self.id} names; restore it")
        return app

    @property
    def is_import(self) -> bool:
        """Whether it was imported, and so has no APK."""
        return not self.record.app.apks

    def runs(self) -> list[Run]:
        """Every generation, sealed or not, oldest first."""
        runs = [Run(path.parent) for path in self.folder.glob("*/run.json")]
        order = {stage: index for index, stage in enumerate(self.record.stages)}
        return sorted(runs, key=lambda run: (run.record.generation, order.get(run.record.stage, len(order))))

    def current(self) -> dict[str, Run]:
        """Each stage's newest sealed generation."""
        return {run.record.stage: run for run in self.runs() if run.seal}

    def latest(self, stage: str) -> Run | None:
        return next((run for run in reversed(self.runs()) if run.record.stage == stage), None)

    def stale(self) -> set[str]:
        """The ids of the runs that a newer generation replaced, or whose inputs it replaced."""
        runs = self.runs()
        stale = {run.id for run in runs if run.seal} - {run.id for run in self.current().values()}
        while more := {run.id for run in runs if stale.intersection(run.record.inputs)} - stale:
            stale |= more
        return stale

    def open_run(self, stage: str, generation: int, params: dict[str, Any], inputs: Sequence[Run]) -> Run:
        """Creates that generation of the stage, or returns it if it exists."""
        input_ids = tuple(run.id for run in inputs)
        identity = json.dumps([self.id, stage, generation, params, input_ids], sort_keys=True)
        run_id = hashlib.blake2b(identity.encode(), digest_size=5).hexdigest()
        folder = self.folder / f"{stage}.{generation}"
        record = RunRecord(id=run_id, stage=stage, generation=generation, params=params, inputs=input_ids)
        durable.publish(folder / "run.json", record)
        return Run(folder)

    def problems(self) -> list[str]:
        """Why the sweep is no pass; empty if every stage is complete."""
        current = self.current()
        problems = [f"{stage}: {text}" for stage, run in current.items() if run.seal for text in run.seal.problems]
        return problems + [f"{stage} did not finish" for stage in self.record.stages if stage not in current]

    @property
    def is_finished(self) -> bool:
        return self.current().keys() >= set(self.record.stages)

    @property
    def status(self) -> Status:
        if not self.is_finished:
            return "partial" if self.is_abandoned else "running"
        return "partial" if self.problems() else "complete"

    @contextlib.contextmanager
    def driven(self) -> Iterator[None]:
        """Locks the sweep for the process that runs it, so that others can tell when that process has died."""
        with contextlib.ExitStack() as stack:
            try:
                stack.enter_context(locks.held(self.folder / "driver.lock", timeout=2))
            except Timeout:
                raise BadInput(f"another process is working on sweep {self.id}; wait for it to end") from None
            (self.folder / "driver").touch()
            durable.upload(self.folder / "driver")
            durable.pull(self.folder)
            yield

    @property
    def is_abandoned(self) -> bool:
        if not (self.folder / "driver").exists():
            return False
        try:
            return not locks.is_held(self.folder / "driver.lock")
        except OSError:  # a store that cannot be written has no driver
            return True
