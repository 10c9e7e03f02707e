"""Plans Genie's mutants from the seeds and the model, with no device."""

from pydantic import Field

from droidsweep.pipeline.settings import Params
from droidsweep.pipeline.stage import Job, Planning, Stage, Task
from droidsweep.store.schema import MUTANTS
from droidsweep.techniques.contrast.moves import to_json
from droidsweep.techniques.contrast.page_graph import PageGraph
from droidsweep.techniques.contrast.stages import models
from droidsweep.techniques.contrast.survey import survey
from droidsweep.techniques.genie.effects import Effects
from droidsweep.techniques.genie.loops import Search
from droidsweep.techniques.genie.ordering import ordered
from droidsweep.techniques.genie.stages.seed_generation import RANDOM

_MOST_PER_UNIT_OF_BUDGET = {"s": 3, "ev": 0.1}  # more than any device can run


class MutantGeneration(Params):
    longest: int = Field(8, ge=1, le=30)  # inserted moves
    per_position: int = Field(300, ge=1, le=10_000)


def plan(planning: Planning[MutantGeneration]) -> list[Task]:
    most = planning.budget.amount * _MOST_PER_UNIT_OF_BUDGET[planning.budget.unit] * planning.settings.shards
    return [{"most": max(100, round(most))}]


def work(job: Job[MutantGeneration]) -> None:
    read = models.reader(job.log)
    sources = {row["trace"]: row["source"] for row in job.log.stream("FROM seeds WHERE repeats OR source != ?", RANDOM)}
    seeds = models.runs_of(job.log, read, sources)
    known, own = models.read_page_graph(job.log, read), survey(seeds.values())
    edges = {(link.source, link.event, link.target): link for link in (*own.links, *known.links)}
    graph = PageGraph({**own.screens, **known.screens}, edges.values())
    search = Search(graph, job.rng, job.params.longest, job.params.per_position)
    favoured = {trace for trace, source in sources.items() if source != RANDOM}
    onboarding = models.read_onboarding(job.log, read)
    mutants = ordered(seeds.values(), favoured, search, Effects(), job.task["most"], onboarding.end_in)
    for number, planned in enumerate(mutants):
        seed, pivot, loop, stop = planned
        job.writer.extend(MUTANTS, [(number, seed.trace.id, pivot, stop, list(loop.events), to_json(loop.moves))])
        job.count("mutants planned", 1)


STAGE = Stage(
    "mutant-generation",
    reads=("exploration", "async-forcing", "stress", "weighted-exploration", "model-mining", "seed-generation"),
    writes=(MUTANTS,),
    params=MutantGeneration,
    plan=plan,
    work=work,
    techniques=("genie",),
)
