"""Genie's seed tests: the user's flows, then random ones. Each runs twice, to learn what to mask."""

from pydantic import Field

from droidsweep.base.errors import BadInput
from droidsweep.execute.guard import Refused
from droidsweep.flows import Outcome, run_flow
from droidsweep.gui.trace import EndReason, Trace
from droidsweep.pipeline.reading import read_trace
from droidsweep.pipeline.settings import FilePath, Params
from droidsweep.pipeline.stage import Job, Planning, Stage, Task
from droidsweep.pipeline.starting import has_shown_a_screen
from droidsweep.screens.reader import Reader
from droidsweep.store.schema import FACTS, MASKS, SEEDS
from droidsweep.techniques.contrast.moves import follow
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.contrast.stages import models
from droidsweep.techniques.contrast.walker import Walker
from droidsweep.techniques.genie.seeds import Seeder, volatile_places, with_whole_waits

RANDOM = "random"


class SeedGeneration(Params):
    flows: tuple[FilePath, ...] = ()
    seeds: int = Field(200, ge=0, le=10_000)  # random ones, if the budget allows
    length: int = Field(15, ge=3, le=100)


def plan(planning: Planning[SeedGeneration]) -> list[Task]:
    if not has_shown_a_screen(planning.log):
        return []
    tasks = planning.fill() if planning.params.seeds else []
    flows: list[Task] = [{"flows": planning.params.flows}] if planning.params.flows else []
    if planning.log.column("SELECT 1 FROM flow_runs"):
        flows.append({"budget": planning.per_unit(1)})
    return [*flows, *({**task, "seeds": -(-planning.params.seeds // len(tasks))} for task in tasks)]


def work(job: Job[SeedGeneration]) -> None:
    read, masked = Reader(), set[str]()
    for path in job.task.get("flows", ()):
        if trace := _from_flow(job, path, read):
            masked |= _keep(job, Run(trace, read), path, read)
    is_for_suite = job.task.keys() == {"budget"}
    for row in job.log.rows("FROM flow_runs WHERE outcome = 'passed' ORDER BY flow") if is_for_suite else ():
        moves = with_whole_waits(Run(read_trace(job.log, row["trace"]), read).moves)
        if not job.meter.exhausted and (trace := follow(job.session, moves, read)).end_reason is EndReason.DONE:
            masked |= _keep(job, Run(trace, read), row["flow"], read)
    if "seeds" in job.task:
        masked |= _random_seeds(job, read)
    job.writer.extend(MASKS, ((view,) for view in sorted(masked)))


def _random_seeds(job: Job[SeedGeneration], read: Reader) -> set[str]:
    """Returns the views to mask."""
    graph, onboarding = models.read_page_graph(job.log, read), models.onboarding(job.log, read)
    seeder, masked = Seeder(Walker(job.session, graph, read, job.rng, onboarding), job.params.length), set[str]()
    for _ in range(job.task["seeds"]):
        if job.meter.exhausted:
            break
        if (trace := seeder.seed()).end_reason is EndReason.DONE:
            masked |= _keep(job, Run(trace, read), RANDOM, read)
    return masked


def _from_flow(job: Job[SeedGeneration], path: str, read: Reader) -> Trace | None:
    """A seed is run as its mutants will be: under the sweep's settings. A flow that crashes goes to diagnosis."""
    try:
        result = run_flow(job.session, job.flow(path))
    except (BadInput, Refused) as error:
        job.incomplete = f"the seed {path} cannot run here: {error}"
        return None
    if result.outcome is Outcome.PASSED:
        trace = follow(job.session, with_whole_waits(Run(result.trace, read).moves), read)
        if trace.end_reason is EndReason.DONE:
            return trace
        job.incomplete = (
            f"the seed {path} passed, but a second run could not follow its step {len(trace.steps)}; "
            "a seed runs with the config's `permissions`, whatever its launchApp says"
        )
    elif result.outcome is not Outcome.CRASHED:
        job.incomplete = job.session.guard.secrets.hide(f"the seed did not pass: {result}")
    return None


def _keep(job: Job[SeedGeneration], seed: Run, source: str, read: Reader) -> set[str]:
    places, repeats = volatile_places(job.session, seed, read)
    job.writer.add(SEEDS, trace=seed.trace.id, source=source, steps=len(seed), repeats=repeats)
    return places if repeats else set()


STAGE = Stage(
    "seed-generation",
    reads=("flow-seeds", "exploration", "async-forcing", "stress", "weighted-exploration", "model-mining"),
    writes=(*FACTS, SEEDS, MASKS),
    params=SeedGeneration,
    plan=plan,
    work=work,
    needs_device=True,
    weight=0.35,
    techniques=("genie",),
)
