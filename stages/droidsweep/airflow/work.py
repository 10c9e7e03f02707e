"""What each task does. Tasks hand each other a ticket, with names and the run's settings: all else is in the store."""

from collections.abc import Sequence
from typing import Any, TypedDict

from droidsweep.airflow.nightly import Kind, Nightly, NightlyApp, kind_of, newest_apk
from droidsweep.base.errors import BadInput, Incomplete
from droidsweep.history.outcome import outcome_of, replayed
from droidsweep.pipeline.settings import Settings, settings_of
from droidsweep.report import write_reports
from droidsweep.runner import devices, grants, local, steps
from droidsweep.runner.config import stage_params
from droidsweep.runner.registry import STAGES
from droidsweep.store.run import Run
from droidsweep.store.store import Store
from droidsweep.store.sweep import Sweep


class Ticket(TypedDict):
    store: str
    sweep: str
    granted: dict[str, Any] | None  # from the config that the DAG names, never from the store
    generations: dict[str, int]  # the stages to run; a task that is retried finds the same run again
    assignments: dict[str, list[str]]


def start_sweep(nightly: Nightly, entry: NightlyApp, kind: Kind) -> Ticket:
    from droidsweep.apk.load import load_app

    settings = entry.settings()
    if kind_of(settings) != kind:
        raise BadInput(f"this DAG runs on {kind} devices, and the config names {settings.device}; use that kind's DAG")
    app = load_app(newest_apk(entry.apk))
    workers = settings.workers or nightly.slots(kind)  # `prepare` sees only this host's devices
    settings = devices.prepare(settings, app).model_copy(update={"workers": workers})
    sweep = local.create_sweep(Store(nightly.store), app, settings)
    return _ticket(sweep, sweep.record.stages, {})


def start_rerun(
    nightly: Nightly, sweep_id: str | None, stage: str, assignments: list[str], downstream: bool, given: Settings
) -> Ticket:
    sweep = Store(nightly.store).sweep(sweep_id)
    stage_params(STAGES[stage], {}, assignments)
    stages = local.stages_to_rerun(sweep, STAGES[stage], downstream=downstream)
    sweep = grants.to_run(sweep, given, stages, assignments)
    return _ticket(sweep, [each.name for each in stages], {stage: assignments})


def plan(ticket: Ticket, stage: str, wave: int) -> bool:
    """Returns whether the wave has work for a shard."""
    sweep = _sweep(ticket)
    if not (run := _run(ticket, stage)):
        run = steps.open_rerun(sweep, STAGES[stage], ticket["assignments"].get(stage, ()))
    return bool(steps.plan(sweep, run, wave))


def work(ticket: Ticket, stage: str, wave: int, shard: int = 0) -> None:
    sweep, run = _sweep(ticket), _run(ticket, stage)
    assert run is not None
    if STAGES[stage].needs_device and steps.undone(run, wave):
        sweep.fetch_apks()
        # This host's first-time work is no part of the budget.
        devices.warm_up(settings_of(sweep), sweep.app, sweep.old_app)
    with devices.DeviceSlot(number=shard + 1) as slot:
        steps.work(sweep, run, wave, slot)


def seal(ticket: Ticket, stage: str) -> None:
    if run := _run(ticket, stage):
        steps.seal(run)


def finish(ticket: Ticket) -> int:
    """Writes the reports, and returns the command line's exit status. Only an incomplete sweep fails the task."""
    sweep = _sweep(ticket)
    print(f"Report: {write_reports(sweep)}")
    outcome = outcome_of(sweep)
    for finding in outcome.listed:
        print(
            f"{finding['finding']} {finding['novelty']} {finding['verdict']}, {replayed(finding)}: {finding['title']}"
        )
    print(f"Exit status: {outcome.exit_status}")
    unsealed = [f"{stage} did not run" for stage in ticket["generations"] if not _is_sealed(ticket, stage)]
    if problems := outcome.problems or unsealed:
        raise Incomplete(f"sweep {sweep.id} is incomplete: {'; '.join(problems)}")
    return outcome.exit_status


def _ticket(sweep: Sweep, stages: Sequence[str], assignments: dict[str, list[str]]) -> Ticket:
    generations = {name: last.record.generation + 1 if (last := sweep.latest(name)) else 1 for name in stages}
    return Ticket(
        store=sweep.store_name,
        sweep=sweep.id,
        granted=sweep.granted,
        generations=generations,
        assignments=assignments,
    )


def _sweep(ticket: Ticket) -> Sweep:
    return Sweep(Store(ticket["store"]).sweep(ticket["sweep"]).folder, ticket["granted"])


def _run(ticket: Ticket, stage: str) -> Run | None:
    wanted = (stage, ticket["generations"].get(stage))
    return next((run for run in _sweep(ticket).runs() if (run.record.stage, run.record.generation) == wanted), None)


def _is_sealed(ticket: Ticket, stage: str) -> bool:
    run = _run(ticket, stage)
    return bool(run and run.seal)
