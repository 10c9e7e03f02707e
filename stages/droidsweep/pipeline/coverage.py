"""Counts the activities and methods that the sweep reached, and lists those that it did not."""

from collections.abc import Sequence

from droidsweep.pipeline.settings import Params
from droidsweep.pipeline.shortfalls import stuck_at_login, unreached
from droidsweep.pipeline.stage import Job, Stage, one_unit
from droidsweep.store.schema import COVERAGE, REACH


def work(job: Job[Params]) -> None:
    shown = set(job.log.column("SELECT DISTINCT activity FROM steps"))
    methods = job.log.rows("""
        SELECT DISTINCT method, name, method IN (SELECT unnest(methods) FROM steps) AS reached
        FROM methods ORDER BY method""")
    # An activity that passes straight on to another, such as a splash screen, is never in front after a step.
    created = {row["name"].partition(".onCreate(")[0] for row in methods if row["reached"]}
    _write(job, "activity", [(name, name in shown or name in created) for name in job.app.activities])
    if methods:
        _write(job, "method", [(row["name"], row["reached"]) for row in methods])
    else:
        job.note("methods were not counted: only the embedded device can tell which ones ran")
    if stuck := stuck_at_login(job.log):
        job.note(stuck)
    if missing := unreached(job.log, job.settings.steering.require):
        job.incomplete = f"steering.require was not reached: {', '.join(missing)}; add a setup flow or raise --budget"


def _write(job: Job[Params], unit: str, things: Sequence[tuple[str, bool]]) -> None:
    job.writer.extend(REACH, ((unit, name, reached) for name, reached in things))
    job.writer.add(COVERAGE, unit=unit, reached=sum(reached for _, reached in things), total=len(things))


def stage(reads: tuple[str, ...]) -> Stage[Params]:
    return Stage("coverage", reads, writes=(REACH, COVERAGE), params=Params, plan=one_unit, work=work)
