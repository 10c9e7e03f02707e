"""Runs the planned mutants in their order, dealt out among the units, until the budget is spent."""

from droidsweep.pipeline.settings import Params
from droidsweep.pipeline.stage import Job, Planning, Stage, Task
from droidsweep.store.schema import FACTS, MUTANT_RUNS
from droidsweep.techniques.contrast.moves import from_json
from droidsweep.techniques.contrast.stages import models
from droidsweep.techniques.genie.execution import MutantRunner


def plan(planning: Planning[Params]) -> list[Task]:
    planned = planning.log.column("SELECT count(*) FROM mutants")[0]
    tasks = planning.fill() if planned else []
    if planned and not tasks:
        planning.note("no budget was left for Genie's mutants; raise --budget")
    return [{"part": (index, len(tasks)), **task} for index, task in enumerate(tasks)]


def work(job: Job[Params]) -> None:
    read = models.reader(job.log)
    seeds = models.runs_of(job.log, read, job.log.column("SELECT seed FROM mutants"))
    runner = MutantRunner(job.session, read, job.rng)
    index, parts = job.task["part"]
    for row in job.log.rows("FROM mutants WHERE mutant % ? = ? ORDER BY mutant", parts, index):
        if job.meter.exhausted:
            break
        result, trace, inserted = runner.run(
            seeds[row["seed"]], row["inserted_at"], from_json(row["moves"]), row["stop"]
        )
        job.count("mutants run", trace is not None)
        job.writer.add(
            MUTANT_RUNS, mutant=row["mutant"], result=str(result), trace=trace and trace.id, inserted=inserted
        )


STAGE = Stage(
    "mutant-execution",
    reads=("seed-generation", "mutant-generation"),
    writes=(*FACTS, MUTANT_RUNS),
    params=Params,
    plan=plan,
    work=work,
    needs_device=True,
    weight=1.2,
    techniques=("genie",),
)
