"""A run is one stage on frozen inputs: planned wave by wave, committed unit by unit, then sealed."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import Timeout

from droidsweep.store import durable, locks
from droidsweep.store.compact import compact
from droidsweep.store.mirror import mirror_of
from droidsweep.store.records import Attempt, Commit, DataFile, Output, RunRecord, Seal, Unit, WavePlan
from droidsweep.store.schema import EFFORT, NOTES, Table
from droidsweep.store.writer import Writer


class Run:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._seal: Seal | None = None

    @cached_property
    def record(self) -> RunRecord:
        if (record := durable.read(self.folder / "run.json", RunRecord)) is None:
            raise durable.Damaged(f"{self.folder} has lost its run.json; move that folder out of the store")
        return record

    @property
    def id(self) -> str:
        return self.record.id

    @property
    def sweep_id(self) -> str:
        return self.folder.parent.name

    @cached_property
    def is_in_bucket(self) -> bool:
        return mirror_of(self.folder) is not None

    def refresh(self) -> None:
        """Learns what other hosts have done."""
        durable.pull(self.folder)

    def writer(self, name: str, tables: Iterable[Table]) -> Writer:
        return Writer(self.folder, name, self.sweep_id, self.id, (*tables, EFFORT, NOTES))

    # Planning

    def wave(self, number: int) -> WavePlan | None:
        return durable.read(self.folder / "waves" / f"{number}.json", WavePlan)

    def waves(self) -> list[WavePlan]:
        waves: list[WavePlan] = []
        while wave := self.wave(len(waves)):
            waves.append(wave)
        return waves

    def plan_wave(self, number: int, tasks: Sequence[dict[str, Any]], output: Output, closed: Iterable[str]) -> None:
        """Stores a wave's plan, unless another process has already stored one."""
        units = tuple(Unit(name=f"w{number}u{index:04}", task=task) for index, task in enumerate(tasks))
        plan = WavePlan(units=units, closed=tuple(closed), **dict(output))
        durable.publish(self.folder / "waves" / f"{number}.json", plan)

    # Working

    @contextlib.contextmanager
    def claim(self, unit: Unit, *, wait: bool = False) -> Iterator[bool]:
        """Whether this process should do the unit. The lock only saves work: a second commit would be harmless."""
        (self.folder / "claims").mkdir(exist_ok=True)
        with contextlib.ExitStack() as stack:
            try:
                stack.enter_context(locks.held(self.folder / "claims" / unit.name, locks.FOREVER if wait else 0))
            except Timeout:
                yield False
                return
            self._fetch_commits([unit.name])
            yield not self.is_committed(unit)

    def commit(self, commit: Commit) -> bool:
        return durable.publish(self._commit_path(commit.attempt.unit), commit)

    def is_committed(self, unit: Unit) -> bool:
        return self._commit_path(unit.name).exists()

    def record_failure(self, attempt: Attempt) -> None:
        durable.publish(self.folder / "failed" / f"{attempt.unit}.{durable.token()}.json", attempt)

    def failed_attempts(self) -> list[Attempt]:
        attempts = (durable.read(path, Attempt) for path in (self.folder / "failed").glob("w*.json"))
        return sorted(filter(None, attempts), key=lambda attempt: attempt.started)

    def commits(self) -> dict[str, Commit]:
        """The commits that count, by unit name and in unit order."""
        if seal := self.seal:
            closed, planned = seal.units, []
        else:
            last = self.waves()[-1:]
            closed, planned = last[0].closed if last else (), [unit.name for wave in last for unit in wave.units]
        self._fetch_commits(closed)  # a listing is no snapshot, and may have the plan without them
        names = [*closed, *planned]
        return {name: commit for name in names if (commit := durable.read(self._commit_path(name), Commit))}

    def unsealed_files(self, commits: Iterable[Commit]) -> list[DataFile]:
        outputs: list[Output] = [*self.waves(), *commits]
        return [file for output in outputs for file in output.files]

    def _fetch_commits(self, units: Iterable[str]) -> None:
        if self.is_in_bucket:
            durable.fetch(self.folder, map(self._commit_path, units))

    def _commit_path(self, unit: str) -> Path:
        return self.folder / "commits" / f"{unit}.json"

    # Sealing

    @property
    def seal(self) -> Seal | None:
        self._seal = self._seal or durable.read(self.folder / "seal.json", Seal)
        return self._seal

    def close(self, problems: Sequence[str] = ()) -> Seal:
        """Seals the run with the units committed so far. It is partial if one is missing, or there are `problems`."""
        self.refresh()
        if self.seal is None:
            commits = self.commits()
            reasons = (*problems, *self._missing(commits), *filter(None, (c.incomplete for c in commits.values())))
            for output in (*self.waves(), *commits.values()):
                self._link_attachments(output)
            seal = Seal(
                status="partial" if reasons else "complete",
                units=tuple(commits),
                problems=tuple(dict.fromkeys(reasons)),
                files=compact(self.folder, self.unsealed_files(commits.values())),
            )
            durable.publish(self.folder / "seal.json", seal)
        assert self.seal is not None
        return self.seal

    def _missing(self, commits: dict[str, Commit]) -> list[str]:
        errors = {attempt.unit: attempt.error for attempt in self.failed_attempts()}
        units = [unit.name for wave in self.waves() for unit in wave.units]
        return [errors.get(name) or f"unit {name} did not finish" for name in units if name not in commits]

    def _link_attachments(self, output: Output) -> None:
        durable.fetch(self.folder, output.attachments.values())
        for name, source in output.attachments.items():
            target = self.folder / name
            target.parent.mkdir(parents=True, exist_ok=True)
            with contextlib.suppress(FileExistsError):
                os.link(self.folder / source, target)
            durable.sync(target.parent)
            durable.upload(target)
