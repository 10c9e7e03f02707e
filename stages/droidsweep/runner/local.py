"""Drives whole sweeps and reruns on this machine."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from droidsweep.apk.app import App
from droidsweep.base.console import stderr
from droidsweep.base.errors import BadInput
from droidsweep.failures.mapping import load_mapping
from droidsweep.history import confirmation
from droidsweep.pipeline import exchanges, importing
from droidsweep.pipeline.settings import FLOW_SEEDS, RECORDING, RULE_CHECKING, Settings, settings_of
from droidsweep.pipeline.stage import Stage
from droidsweep.pipeline.steering import check_steering
from droidsweep.runner import grants, steps
from droidsweep.runner.devices import Opener, open_device
from droidsweep.runner.old_build import old_build
from droidsweep.runner.progress import Watcher
from droidsweep.runner.registry import STAGES, chosen, downstream_of
from droidsweep.runner.workers import Workers
from droidsweep.store.run import Run
from droidsweep.store.store import Store
from droidsweep.store.sweep import Sweep

# A second round gives the units of a lost device or a dead worker to the others.
_ROUNDS = 2


def create_sweep(store: Store, app: App, settings: Settings) -> Sweep:
    old = old_build(store, app, settings)
    stages = [stage.name for stage in chosen(settings, has_old_build=old is not None)]
    if "rules" in (settings.techniques or ()) and RULE_CHECKING not in stages:
        raise BadInput("the technique rules needs your rules; name their folder with --rules")
    if settings.rules and RULE_CHECKING not in stages:
        stderr.print("Note: the rules are not checked, as --techniques leaves out rules")
    if not any(STAGES[name].techniques for name in stages if name != FLOW_SEEDS):
        raise BadInput(f"{' and '.join(settings.techniques or ())} compare builds; name the old one with --against")
    if old and not settings.against and not any(STAGES[name].needs_old_build for name in stages):
        old = None
    mapping = Path(settings.mapping).expanduser() if settings.mapping else None
    if mapping:
        load_mapping(mapping)  # a wrong file is refused before the store is touched
    files = check_steering(settings)
    recording = exchanges.imported(settings) if settings.har else None

    def copy(folder: Path) -> None:
        files.copy_into(folder)
        if recording:
            exchanges.save(recording, folder / RECORDING)

    made = store.add_sweep(app, settings.channel, stages, grants.to_store(settings), mapping, copy, *old or ())
    own = {"har": str(made.folder.absolute() / RECORDING)} if recording else {}
    return Sweep(made.folder, settings.model_dump(mode="json") | own)


def unfinished_sweep(store: Store, app: App) -> Sweep:
    for sweep in reversed(store.sweeps()):
        if (
            (sweep.app.sha256, sweep.app.package) == (app.sha256, app.package)
            and not sweep.is_finished
            and not sweep.is_import
        ):
            return sweep
    raise BadInput(f"the store {store} has no unfinished sweep of this build; leave out --resume to start one")


def run_sweep(sweep: Sweep, watcher: Watcher, opener: Opener = open_device) -> None:
    """Runs all of the sweep that is not yet done, so it also resumes one."""
    sweep = sweep if sweep.granted else grants.to_resume(sweep, Settings())
    with sweep.driven(), Workers(settings_of(sweep).shards, opener, watcher) as workers:
        for name in sweep.record.stages:
            _finish(sweep, steps.open_run(sweep, STAGES[name]), workers, watcher)


def stages_to_rerun(sweep: Sweep, stage: Stage[Any], *, downstream: bool) -> list[Stage[Any]]:
    if sweep.is_import and importing.NAME not in stage.reads:
        able = ", ".join(name for name, other in STAGES.items() if importing.NAME in other.reads)
        raise BadInput(f"sweep {sweep.id} is an import, with no APK; it can run {able}, or choose another with --sweep")
    if stage is confirmation.STAGE and stage.name not in sweep.record.stages:
        raise BadInput(f"sweep {sweep.id} had no --confirm-on; use `droidsweep replay FINDING --device adb`")
    if stage.needs_old_build and not sweep.old_app:
        raise BadInput(f"sweep {sweep.id} was compared with no old build; sweep again with --against")
    if not sweep.is_finished:
        raise BadInput(f"sweep {sweep.id} has not finished; run `droidsweep sweep APP.apk --resume` first")
    return [stage, *(later for later in downstream_of(stage.name) if downstream and later.name in sweep.record.stages)]


def rerun(
    sweep: Sweep,
    stages: Sequence[Stage[Any]],
    assignments: Sequence[str],
    watcher: Watcher,
    opener: Opener = open_device,
) -> list[Run]:
    """New generations of `stages`. The assignments change the parameters of the first."""
    sweep = sweep if sweep.granted else grants.to_run(sweep, Settings(), stages, assignments)
    runs: list[Run] = []
    with sweep.driven(), Workers(settings_of(sweep).shards, opener, watcher) as workers:
        for stage in stages:
            runs.append(steps.open_rerun(sweep, stage, () if runs else assignments))
            _finish(sweep, runs[-1], workers, watcher)
    return runs


def _finish(sweep: Sweep, run: Run, workers: Workers, watcher: Watcher) -> None:
    if run.seal:
        return
    stage = STAGES[run.record.stage]
    for wave in range(stage.waves):
        watcher.stage(stage.name, wave, stage.waves)
        for _ in range(_ROUNDS):
            if steps.plan(sweep, run, wave):
                workers.work(sweep, run, wave, on_device=stage.needs_device)
        if (planned := run.wave(wave)) and 0 < len(planned.units) == len(steps.undone(run, wave)):
            break  # no device is left, so later waves would fail alike
    steps.seal(run)
