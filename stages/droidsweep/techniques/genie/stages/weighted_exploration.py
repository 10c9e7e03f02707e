"""Genie's exploration, which also gives Odin its first inputs."""

from droidsweep.pipeline.settings import Params
from droidsweep.pipeline.stage import Job, Planning, Stage, Task
from droidsweep.pipeline.starting import every_start_failed, first_sight, require_a_start
from droidsweep.screens.reader import Reader
from droidsweep.store.schema import FACTS
from droidsweep.techniques.contrast.onboarding import find_onboarding
from droidsweep.techniques.contrast.page_graph import PageGraph
from droidsweep.techniques.contrast.stages import models
from droidsweep.techniques.contrast.walker import Walker
from droidsweep.techniques.genie.weights import explore


def plan(planning: Planning[Params]) -> list[Task]:
    return [] if every_start_failed(planning.log) else planning.fill()


def work(job: Job[Params]) -> None:
    job.session.wants_screenshot = first_sight(job)
    read = Reader()
    onboarding = find_onboarding(job.session, models.early_runs(job.log, read), read)
    explore(Walker(job.session, PageGraph({}, ()), read, job.rng, onboarding))
    require_a_start(job)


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
