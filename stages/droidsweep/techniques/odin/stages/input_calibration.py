"""Odin's calibration: more inputs for the states that have fewest."""

import math

from droidsweep.pipeline.settings import Params
from droidsweep.pipeline.stage import Job, Planning, Stage, Task
from droidsweep.screens.reader import Reader
from droidsweep.store.schema import FACTS, INPUTS, STATES, TRANSITIONS
from droidsweep.techniques.contrast.page_graph import PageGraph
from droidsweep.techniques.contrast.walker import Walker
from droidsweep.techniques.odin.calibration import calibrate
from droidsweep.techniques.odin.model import mine
from droidsweep.techniques.odin.stages import models as odin_models

_LEAST = 200  # Departure: the paper stops at as many as were generated, and has thousands of those.


def plan(planning: Planning[Params]) -> list[Task]:
    """Departure: the paper mines again after each miss. The units share a model, so that is done between the waves.

    The last model is the frozen one. An input that misses it is kept, and is no longer mined.
    """
    name = odin_models.ODIN
    if planning.wave:
        name = odin_models.ODIN_FROZEN
        odin_models.write_model(planning, name, mine(odin_models.read_words(planning.log, hits=False)))
    generated = planning.log.column("SELECT count(*) FROM inputs WHERE len(events) > 0 AND on_target IS NULL")[0]
    tasks = planning.fill() if generated else []
    inputs = max(generated, _LEAST) / planning.stage.waves
    return [{"model": name, "inputs": math.ceil(inputs / len(tasks)), **task} for task in tasks]


def work(job: Job[Params]) -> None:
    walker = Walker(job.session, PageGraph({}, ()), Reader(), job.rng)
    model = odin_models.read_model(job.log, job.task["model"])
    found = calibrate(walker, model, odin_models.read_words(job.log), job.task["inputs"])
    odin_models.write_words(job, ((word, None, is_hit) for word, is_hit in found))


STAGE = Stage(
    "input-calibration",
    reads=("model-mining",),
    writes=(*FACTS, INPUTS, STATES, TRANSITIONS),
    params=Params,
    plan=plan,
    work=work,
    needs_device=True,
    waves=2,
    weight=0.2,
    techniques=("odin",),
)
