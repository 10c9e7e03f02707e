"""Gathers Odin's behaviours, with its model frozen: many histories for each page and event."""

from pydantic import Field

from droidsweep.pipeline.settings import Params
from droidsweep.pipeline.stage import Job, Planning, Stage, Task
from droidsweep.screens.reader import Reader
from droidsweep.store.schema import BALANCE, FACTS
from droidsweep.techniques.contrast.stages import models
from droidsweep.techniques.contrast.walker import Walker
from droidsweep.techniques.odin.extension import Extender, pairs_of
from droidsweep.techniques.odin.samples import MOST_INPUTS
from droidsweep.techniques.odin.stages import models as odin_models


class Extension(Params):
    histories: int = Field(8, ge=1, le=MOST_INPUTS)  # for a page and event, at first


def plan(planning: Planning[Extension]) -> list[Task]:
    words = odin_models.read_words(planning.log)
    model = odin_models.read_model(planning.log, odin_models.ODIN_FROZEN)
    added = set(planning.log.column("SELECT trace FROM inputs WHERE on_target NOTNULL"))
    before = model.inputs_per_state(word for word in words if word.trace not in added)
    planning.writer.extend(BALANCE, ((s, before[s], count) for s, count in model.inputs_per_state(words).items()))
    tasks = planning.fill() if any(word.events for word in words) else []
    return [{"parts": len(tasks), **task} for task in tasks]


def work(job: Job[Extension]) -> None:
    read, parts = Reader(), job.task["parts"]
    graph = models.read_page_graph(job.log, read)
    first, most = (-(-count // parts) for count in (job.params.histories, MOST_INPUTS))
    walker = Walker(job.session, graph, read, job.rng, models.read_onboarding(job.log, read))
    Extender(walker, pairs_of(graph), odin_models.read_calibrated(job.log), first, most).run()


STAGE = Stage(
    "extension",
    reads=("exploration", "async-forcing", "stress", "weighted-exploration", "model-mining", "input-calibration"),
    writes=(*FACTS, BALANCE),
    params=Extension,
    plan=plan,
    work=work,
    needs_device=True,
    weight=0.7,
    techniques=("odin",),
)
