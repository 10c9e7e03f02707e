"""Odin's calibration: more inputs for the states that have fewest."""

from droidsweep.contrast.chart import Chart
from droidsweep.contrast.screen import Reader
from droidsweep.contrast.walker import Walker
from droidsweep.odin.calibration import calibrate
from droidsweep.pipeline import models
from droidsweep.pipeline.settings import Params
from droidsweep.pipeline.stage import Job, Planning, Stage, Task
from droidsweep.store.schema import FACTS, INPUTS

_LEAST = 200  # Departure: the paper stops at as many as were generated, and has thousands of those.


def plan(planning: Planning[Params]) -> list[Task]:
    generated = planning.log.column("SELECT count(*) FROM inputs WHERE len(events) > 0")[0]
    tasks = planning.fill() if generated else []
    return [{"inputs": -(-max(generated, _LEAST) // len(tasks)), **task} for task in tasks]


def work(job: Job[Params]) -> None:
    walker = Walker(job.session, Chart({}, ()), Reader(), job.rng)
    found = calibrate(walker, models.read_words(job.log), job.task["inputs"])
    models.write_words(job, ((word, None, is_hit) for word, is_hit in found))


STAGE = Stage(
    "input-calibration",
    reads=("model-mining",),
    writes=(*FACTS, INPUTS),
    params=Params,
    plan=plan,
    work=work,
    needs_device=True,
    weight=0.2,
    techniques=("odin",),
)
