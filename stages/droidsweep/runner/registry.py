"""The stages, in the order in which every driver runs them. A new check adds one line here."""

from dataclasses import replace
from importlib import import_module
from typing import Any

from droidsweep.coverage import stage as coverage
from droidsweep.diagnose.stages import diagnosis, functional_diagnosis
from droidsweep.execute.oracle import CRASH
from droidsweep.history import baseline_replay, confirmation, recheck
from droidsweep.pipeline.settings import Settings
from droidsweep.pipeline.stage import Stage
from droidsweep.techniques.crash import CrashOracle

# Modules of `droidsweep.techniques`, each with a `STAGE`. These drive the app, or prepare for a stage that does.
_SEARCHES = (
    "apechecker.stages.async_scan",
    "flow_seeds",
    "ape.stages.exploration",
    "rules.stages.rule_checking",
    "apechecker.stages.async_forcing",
    "appdoctor.stages.stress",
    "network.stages.network_faults",
    "crud.stages.crud",
    "diff.stages.build_diff",
    "diff.stages.paired_runs",
    "diff.stages.upgrade_runs",
    "diff.stages.comparison",
    "genie.stages.weighted_exploration",
    "model_mining",
    "genie.stages.seed_generation",
    "genie.stages.mutant_generation",
    "genie.stages.mutant_execution",
    "genie.stages.oracle",
    "odin.stages.input_calibration",
    "odin.stages.extension",
    "odin.stages.clustering",
    "settings.stages.settings",
)
# These look through the traces of all the searches, which they need not name, and write `candidates`.
_TRACE_CHECKS = (
    "appdoctor.stages.data_loss",
    "crud.stages.undo",
    "texts.stages.texts",
    "labels.stages.labels",
)  # fmt: skip


def _pipeline() -> tuple[Stage[Any], ...]:
    def load(name: str) -> Stage[Any]:
        stage: Stage[Any] = import_module(f"droidsweep.techniques.{name}").STAGE
        return stage

    stages = [recheck.STAGE, *map(load, _SEARCHES)]
    # Changes are diagnosed at once, so that what they leave of their share goes to the later searches.
    compared = max(index for index, stage in enumerate(stages) if stage.needs_old_build)
    stages.insert(compared + 1, functional_diagnosis.stage(stages, of_builds=True))
    stages.append(functional_diagnosis.stage(stages, of_builds=False))
    with_traces = tuple(stage.name for stage in stages if stage.needs_device)
    stages += [replace(load(name), reads=with_traces) for name in _TRACE_CHECKS]
    # Diagnosis is AppDoctor's, which gets the credit for a failure that only a replay met.
    stages.append(diagnosis.stage(stages, {CRASH: CrashOracle}, "appdoctor"))
    return *stages, confirmation.STAGE, baseline_replay.STAGE, coverage.stage(with_traces)


PIPELINE = _pipeline()
STAGES = {stage.name: stage for stage in PIPELINE}
TECHNIQUES = tuple(dict.fromkeys(technique for stage in PIPELINE for technique in stage.techniques))


def chosen(settings: Settings, *, has_old_build: bool = False) -> list[Stage[Any]]:
    def is_chosen(stage: Stage[Any]) -> bool:
        if stage is confirmation.STAGE:
            return bool(settings.confirm_on)
        if stage.needs_old_build and not has_old_build:
            return False
        if stage.needs_flows and not settings.stages.get(stage.name, {}).get("flows"):
            return False
        if stage.techniques and settings.techniques:
            return not set(stage.techniques).isdisjoint(settings.techniques)
        return stage.by_default

    needed = {name for stage in filter(is_chosen, PIPELINE) for name in stage.needs}
    return [stage for stage in PIPELINE if is_chosen(stage) or stage.name in needed]


def device_settings(stage: Stage[Any], settings: Settings) -> Settings:
    """The settings, with the device that this stage runs on."""
    if stage is confirmation.STAGE and settings.confirm_on:
        return settings.model_copy(update={"device": settings.confirm_on, "confirm_on": None})
    return settings


def downstream_of(name: str) -> list[Stage[Any]]:
    """The stages that read its output, directly or not."""
    affected = {name}
    for stage in PIPELINE:
        if affected.intersection(stage.reads):
            affected.add(stage.name)
    return [stage for stage in PIPELINE if stage.name in affected - {name}]
