"""The pipeline, as data. Every driver runs these stages in this order."""

from typing import Any

from droidsweep.coverage import stage as coverage
from droidsweep.diagnose.stages import diagnosis, functional_diagnosis
from droidsweep.history import baseline_replay, confirmation, recheck
from droidsweep.pipeline.settings import Settings
from droidsweep.pipeline.stage import Stage
from droidsweep.techniques import model_mining
from droidsweep.techniques.ape.stages import exploration
from droidsweep.techniques.apechecker.stages import async_forcing, async_scan
from droidsweep.techniques.appdoctor.stages import data_loss, stress
from droidsweep.techniques.genie.stages import (
    mutant_execution,
    mutant_generation,
    oracle,
    seed_generation,
    weighted_exploration,
)
from droidsweep.techniques.odin.stages import clustering, extension, input_calibration

_SEARCH: tuple[Stage[Any], ...] = (
    recheck.STAGE,
    async_scan.STAGE,
    exploration.STAGE,
    async_forcing.stage((exploration.STAGE.name,)),
    stress.STAGE,
    weighted_exploration.STAGE,
    model_mining.STAGE,
    seed_generation.STAGE,
    mutant_generation.STAGE,
    mutant_execution.STAGE,
    oracle.STAGE,
    input_calibration.STAGE,
    extension.STAGE,
    clustering.STAGE,
    functional_diagnosis.STAGE,
)
_ON_DEVICE = tuple(stage.name for stage in _SEARCH if stage.needs_device)
_BEFORE_DIAGNOSIS = (*_SEARCH, data_loss.stage(_ON_DEVICE))

PIPELINE: tuple[Stage[Any], ...] = (
    *_BEFORE_DIAGNOSIS,
    diagnosis.stage(_BEFORE_DIAGNOSIS),
    confirmation.STAGE,
    baseline_replay.STAGE,
    coverage.stage(_ON_DEVICE),
)
STAGES = {stage.name: stage for stage in PIPELINE}
TECHNIQUES = tuple(dict.fromkeys(technique for stage in PIPELINE for technique in stage.techniques))


def chosen(settings: Settings) -> list[Stage[Any]]:
    techniques = set(settings.techniques or TECHNIQUES)
    stages = [stage for stage in PIPELINE if stage is not confirmation.STAGE or settings.confirm_on]
    return [stage for stage in stages if not stage.techniques or techniques.intersection(stage.techniques)]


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
