"""The four things that any driver does to a stage: open a run, plan a wave, work a shard, seal.

Each may be repeated, by any process, and does only what is still undone.
"""

import random
import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from droidsweep.base.budget import Budget, Meter
from droidsweep.device.backend import backend_of
from droidsweep.device.port import DeviceLost
from droidsweep.gui.trace import Step
from droidsweep.pipeline import budgeting
from droidsweep.pipeline.settings import settings_of
from droidsweep.pipeline.stage import Job, Planning, Stage
from droidsweep.runner.config import stage_params
from droidsweep.runner.devices import DeviceSlot
from droidsweep.runner.registry import STAGES, device_settings
from droidsweep.store.log import Log
from droidsweep.store.records import Attempt, Commit, Seal, Unit
from droidsweep.store.run import Run
from droidsweep.store.sweep import Sweep

MAX_ATTEMPTS = 3
_LINGER_S = 0.25


def open_run(sweep: Sweep, stage: Stage[Any]) -> Run:
    """The stage's newest run, which is made if there is none."""
    return sweep.latest(stage.name) or open_rerun(sweep, stage)


def open_rerun(sweep: Sweep, stage: Stage[Any], assignments: Iterable[str] = ()) -> Run:
    """A new generation, with the last one's parameters changed by KEY=VALUE assignments."""
    last = sweep.latest(stage.name)
    base = last.record.params if last else sweep.record.settings.get("stages", {}).get(stage.name, {})
    params = stage_params(stage, base, assignments).model_dump(mode="json")
    current = sweep.current()
    inputs = [current[name] for name in stage.reads if name in current]
    return sweep.open_run(stage.name, last.record.generation + 1 if last else 1, params, inputs)


def plan(sweep: Sweep, run: Run, wave: int) -> list[Unit]:
    """The wave's units that are still to do."""
    run.refresh()
    if run.seal is None and len(run.waves()) == wave:
        committed = list(run.commits())
        context = _context(sweep, run, wave, f"plan{wave}", committed)
        planning = Planning(**context, budget=_share(sweep, run, wave), committed=committed)
        tasks = planning.stage.plan(planning)
        run.plan_wave(wave, tasks, planning.writer.finish(), committed)
    return undone(run, wave)


def undone(run: Run, wave: int) -> list[Unit]:
    """The wave's units that are not committed; none once the next wave is planned, or the run is sealed."""
    if run.seal or run.wave(wave + 1) or not (planned := run.wave(wave)):
        return []
    return [unit for unit in planned.units if not run.is_committed(unit)]


def work(sweep: Sweep, run: Run, wave: int, slot: DeviceSlot, on_step: Callable[[Step], None] = lambda _: None) -> None:
    """One shard: does every unit that no other shard has claimed. Raises DeviceLost if its device stays lost."""
    stage = STAGES[run.record.stage]
    if stage.needs_device and backend_of(device_settings(stage, settings_of(sweep))).has_pool:
        _work_on_pool(sweep, run, wave, slot, on_step)
        return
    # In a bucket a dead worker's claim lasts until its lease runs out, so a shard stays to see each unit committed.
    for wait in (False, True) if run.is_in_bucket else (False,):
        for unit in undone(run, wave):
            with run.claim(unit, wait=wait) as mine:
                if mine:
                    _with_retries(sweep, run, wave, unit, slot, on_step)


def seal(run: Run) -> Seal:
    waves = STAGES[run.record.stage].waves
    return run.close([] if len(run.waves()) >= waves else [f"only {len(run.waves())} of {waves} waves were planned"])


def _work_on_pool(sweep: Sweep, run: Run, wave: int, slot: DeviceSlot, on_step: Callable[[Step], None]) -> None:
    """As `work`, but claims a unit only while it has a device, and stays to take over a lost device's unit."""
    settings = device_settings(STAGES[run.record.stage], settings_of(sweep))
    losses: Counter[str] = Counter()

    def left() -> list[Unit]:
        return [unit for unit in undone(run, wave) if losses[unit.name] < MAX_ATTEMPTS]

    try:
        while left() and slot.reserve(settings, lambda: bool(left())):
            for unit in left():
                with run.claim(unit) as mine:
                    if not mine:
                        continue
                    try:
                        _attempt(_job(sweep, run, wave, unit, slot, on_step), run)
                    except DeviceLost:
                        losses[unit.name] += 1
                        slot.close()
                    break
            else:
                time.sleep(_LINGER_S)
    except DeviceLost as error:
        for unit in left():  # so that the seal says why
            run.record_failure(Attempt(unit=unit.name, started=datetime.now(UTC), error=str(error)))
        raise
    except BaseException:
        slot.close()  # or the other shards would queue for it
        raise


def _with_retries(
    sweep: Sweep, run: Run, wave: int, unit: Unit, slot: DeviceSlot, on_step: Callable[[Step], None]
) -> None:
    for attempts_left in reversed(range(MAX_ATTEMPTS)):
        try:
            _attempt(_job(sweep, run, wave, unit, slot, on_step), run)
        except DeviceLost:
            slot.close()
            if not attempts_left:
                raise
        else:
            return


def _attempt(job: Job[Any], run: Run) -> None:
    started = datetime.now(UTC)

    def attempt(error: str | None = None) -> Attempt:
        spent = {"seconds": job.meter.seconds, "events": job.meter.events}
        return Attempt.model_validate(
            {"unit": job.unit, "started": started, "device": job.recorder.device, "error": error} | spent
        )

    try:
        job.stage.work(job)
        if len(job.stage.techniques) == 1 and job.stage.needs_device:
            job.count("events sent", job.meter.events)
        output = job.writer.finish()
    except Exception as error:
        run.record_failure(attempt(f"{type(error).__name__}: {error}"))
        raise
    run.commit(Commit(attempt=attempt(), incomplete=job.incomplete, **dict(output)))


def _job(sweep: Sweep, run: Run, wave: int, unit: Unit, slot: DeviceSlot, on_step: Callable[[Step], None]) -> Job[Any]:
    settings = settings_of(sweep)
    waves = run.waves()
    budget = Budget(unit.task["budget"], Budget.parse(settings.budget).unit) if "budget" in unit.task else None
    return Job(
        **_context(sweep, run, wave, unit.name, waves[wave].closed),
        unit=unit.name,
        task=unit.task,
        is_first=unit == next(first for planned in waves for first in planned.units),
        meter=Meter(budget),
        open_device=lambda: slot.get(device_settings(STAGES[run.record.stage], settings)),
        on_step=on_step,
        worker=slot.number,
    )


def _context(sweep: Sweep, run: Run, wave: int, name: str, visible: Iterable[str]) -> dict[str, Any]:
    stage = STAGES[run.record.stage]
    settings = settings_of(sweep)
    sweep.fetch_apks()
    log = Log(other for other in sweep.runs() if other.id in run.record.inputs)
    commits = run.commits()
    log.include(run, [commits[unit] for unit in visible])
    log.require_intact()
    return {
        "stage": stage,
        "sweep": sweep,
        "settings": settings,
        "params": stage.params.model_validate(run.record.params),
        "log": log,
        "writer": run.writer(name, stage.writes),
        "run": run.id,
        "wave": wave,
        "rng": random.Random(f"{settings.seed}/{stage.name}/{name}"),
    }


def _share(sweep: Sweep, run: Run, wave: int) -> Budget:
    stage = STAGES[run.record.stage]
    order = [other for name, other in STAGES.items() if name in sweep.record.stages or other is stage]
    place = order.index(stage)
    current = sweep.current()
    before = [current[other.name] for other in order[:place] if other.name in current]
    settings = settings_of(sweep)
    weighed = [replace(other, weight=settings.weights.get(other.name, other.weight)) for other in order[place:]]
    return budgeting.share(weighed, wave, settings, [*before, run])
