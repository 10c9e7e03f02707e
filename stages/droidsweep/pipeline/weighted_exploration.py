"""Genie's exploration, which also gives Odin its first inputs."""

from droidsweep.contrast.chart import Chart
from droidsweep.contrast.screen import Reader
from droidsweep.contrast.walker import Walker
from droidsweep.genie.weights import explore
from droidsweep.pipeline.exploration import NEVER_STARTED, first_sight
from droidsweep.pipeline.settings import Params
from droidsweep.pipeline.stage import Job, Planning, Stage, Task
from droidsweep.store.schema import FACTS


def plan(planning: Planning[Params]) -> list[Task]:
    endings = planning.log.column("SELECT DISTINCT end_reason FROM traces")
    return [] if endings == ["never-started"] else planning.fill()


def work(job: Job[Params]) -> None:
    job.session.wants_screenshot = first_sight(job)
    started = explore(Walker(job.session, Chart({}, ()), Reader(), job.rng))
    if job.session.steps and not started and not job.log.column("SELECT 1 FROM steps WHERE tree_after NOTNULL LIMIT 1"):
        job.incomplete = NEVER_STARTED


STAGE = Stage(
    "weighted-exploration",
    reads=("exploration",),
    writes=FACTS,
    params=Params,
    plan=plan,
    work=work,
    needs_device=True,
    weight=0.35,
    techniques=("genie", "odin"),
)
