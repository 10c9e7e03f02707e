"""One sweep with one worker, watched for documented crashes. `bugs.py` runs each in a process of its own."""

import contextlib
import os
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest import mock

import psutil

from benchmarks.known_crashes import Crash
from droidsweep.apk.load import load_app
from droidsweep.base.budget import Budget, Meter
from droidsweep.base.heuristics import HEURISTICS, WITHOUT
from droidsweep.gui.actions import Reset
from droidsweep.gui.trace import Step
from droidsweep.history.outcome import outcome_of
from droidsweep.pipeline import budgeting
from droidsweep.report.files import reported
from droidsweep.runner import devices, local, progress
from droidsweep.runner.config import load_settings
from droidsweep.runner.registry import STAGES
from droidsweep.store.store import Store

BASELINES = ("random", "ape-fixed")  # they explore and do nothing else
POLICIES = ("default", *BASELINES, *(f"no-{name}" for name in HEURISTICS))


@dataclass
class Watch:
    crashes: Sequence[Crash]
    began: float = 0
    events: int = 0
    stage_name: str = ""
    stages: dict[str, float] = field(default_factory=dict)  # the second at which each began
    sightings: dict[str, dict[str, Any]] = field(default_factory=dict)  # the first of each crash, by its method
    memory: list[tuple[float, int]] = field(default_factory=list)  # bytes of all its processes, once a second
    step_times: list[tuple[float, float]] = field(default_factory=list)  # seconds since the step before
    _stepped: float = 0

    @property
    def seconds(self) -> float:
        return round(time.monotonic() - self.began, 1)

    @property
    def has_seen_all(self) -> bool:
        return 0 < len(self.crashes) == len(self.sightings)

    def stage(self, name: str, wave: int, waves: int) -> None:
        self.stage_name = name
        self.stages.setdefault(name, self.seconds)

    def add(self, tally: progress.Tally) -> None:
        self.events += tally.events

    def step(self, step: Step) -> None:
        before, self._stepped = self._stepped, time.monotonic()
        if not isinstance(step.action, Reset):
            self.step_times.append((self.seconds, self._stepped - before))
        for failure in step.after.failures:
            for crash in self.crashes:
                if crash.is_in(failure.raw):
                    sighting = {"seconds": self.seconds, "events": self.events, "stage": self.stage_name}
                    self.sightings.setdefault(crash.method, sighting)

    def sample_memory(self) -> None:
        process = psutil.Process()
        while True:
            with contextlib.suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                self.memory.append((self.seconds, sum(member.memory_info().rss for member in family)))
            time.sleep(1)


@contextlib.contextmanager
def _ending_early(watch: Watch) -> Iterator[None]:
    """Once every crash has shown, the search has no budget left. Diagnosis has the rest."""
    share, exhausted = budgeting.share, Meter.exhausted.fget

    def is_over() -> bool:
        return watch.has_seen_all and bool(STAGES[watch.stage_name].weight)

    def less(stages: Any, wave: int, settings: Any, runs: Any) -> Budget:
        full = share(stages, wave, settings, runs)
        return Budget(0, full.unit) if is_over() else full

    with (
        mock.patch.object(budgeting, "share", less),
        mock.patch.object(Meter, "exhausted", property(lambda meter: is_over() or exhausted(meter))),
    ):
        yield


def watched_sweep(
    apk: Path, watch: Watch, policy: str, budget: str, seed: int, store: Path, stop_early: bool = False
) -> dict[str, Any]:
    if policy.startswith("no-"):
        os.environ[WITHOUT] = policy.removeprefix("no-")
    app = load_app(apk)
    settings = load_settings(budget=budget, workers=1, seed=seed, techniques="ape" if policy in BASELINES else None)
    if policy in BASELINES:
        settings = settings.model_copy(update={"stages": {"exploration": {"policy": policy}}})
    settings = devices.prepare(settings, app)  # first-time translation is no part of the budget
    watch.began = time.monotonic()
    threading.Thread(target=watch.sample_memory, daemon=True).start()
    sweep = local.create_sweep(Store(store), app, settings)
    count = progress.StepCounter.__call__

    def counted(counter: progress.StepCounter, step: Step) -> None:
        watch.step(step)
        count(counter, step)

    with (
        reported(sweep),
        mock.patch.object(progress.StepCounter, "__call__", counted),
        _ending_early(watch) if stop_early else contextlib.nullcontext(),
    ):
        local.run_sweep(sweep, watch)
    outcome = outcome_of(sweep)
    traces = [finding["raw"] for finding in outcome.listed if finding["raw"]]
    return {
        "seconds": watch.seconds,
        "events": outcome.events,
        "ended_early": stop_early and watch.has_seen_all,
        "peak_bytes": max(size for _, size in watch.memory),
        "stages": watch.stages,
        "coverage": {row["unit"]: [row["reached"], row["total"]] for row in outcome.coverage},
        "bugs": {
            crash.method: {"found": any(map(crash.is_in, traces)), **watch.sightings.get(crash.method, {})}
            for crash in watch.crashes
        },
        "findings": [
            {key: row[key] for key in ("kind", "verdict", "title", "steps", "minimal")} for row in outcome.listed
        ],
        "problems": outcome.problems,
    }
