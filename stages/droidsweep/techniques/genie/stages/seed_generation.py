"""Genie's seed tests: the user's flows, then random ones. Each runs twice, to learn what to mask."""

from collections.abc import Iterator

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
from droidsweep.techniques.genie.seeds import Seeder, with_whole_waits
from droidsweep.techniques.genie.volatility import Volatility

RANDOM = "random"


class SeedGeneration(Params):
    flows: tuple[FilePath, ...] = ()
    seeds: int = Field(200, ge=0, le=10_000)  # random ones, if the budget allows
    length: int = Field(15, ge=3, le=100)


def plan(planning: Planning[SeedGeneration]) -> list[Task]:
    if not has_shown_a_screen(planning.log):
        return []
    tasks: list[Task] = [{"source": "flows", "flows": planning.params.flows}] if planning.params.flows else []
    if planning.log.column("SELECT 1 FROM flow_runs"):
        tasks.append({"source": "suite", "budget": planning.per_unit(1)})
    shares = planning.fill(source=RANDOM) if planning.params.seeds else []
    return [*tasks, *({**task, "seeds": -(-planning.params.seeds // len(shares))} for task in shares)]


def work(job: Job[SeedGeneration]) -> None:
    read, volatility = Reader(), Volatility()
    seeds = {"flows": _flow_seeds, "suite": _suite_seeds, RANDOM: _random_seeds}[job.task["source"]]
    for source, trace in seeds(job, read):
        repeats = volatility.repeat(job.session, Run(trace, read), read)
        job.writer.add(SEEDS, trace=trace.id, source=source, steps=len(trace.steps) - 1, repeats=repeats)
    job.writer.extend(MASKS, ((view,) for view in volatility.places))


def _flow_seeds(job: Job[SeedGeneration], read: Reader) -> Iterator[tuple[str, Trace]]:
    for path in job.task["flows"]:
        if trace := _from_flow(job, path, read):
            yield path, trace


def _suite_seeds(job: Job[SeedGeneration], read: Reader) -> Iterator[tuple[str, Trace]]:
    for row in job.log.rows("FROM flow_runs WHERE outcome = 'passed' ORDER BY flow"):
        moves = with_whole_waits(Run(read_trace(job.log, row["trace"]), read).moves)
        if not job.meter.exhausted and (trace := follow(job.session, moves, read)).end_reason is EndReason.DONE:
            yield row["flow"], trace


def _random_seeds(job: Job[SeedGeneration], read: Reader) -> Iterator[tuple[str, Trace]]:
    graph, onboarding = models.read_page_graph(job.log, read), models.read_onboarding(job.log, read)
    seeder = Seeder(Walker(job.session, graph, read, job.rng, onboarding), job.params.length)
    for _ in range(job.task["seeds"]):
        if not job.meter.exhausted and (trace := seeder.seed()).end_reason is EndReason.DONE:
            yield RANDOM, trace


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
