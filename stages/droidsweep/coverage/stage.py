"""Counts the activities and methods that the sweep reached, and makes it incomplete if it did not get far enough."""

from collections.abc import Sequence
from pathlib import Path

from droidsweep.coverage.rules import never_applied, none_applied
from droidsweep.coverage.shortfalls import shortfall
from droidsweep.coverage.unanswered import unanswered
from droidsweep.coverage.unmatched import idle_setups, unmatched, unreached
from droidsweep.coverage.visited import visited_in
from droidsweep.pipeline.reading import read_traces
from droidsweep.pipeline.settings import Params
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
    steering, problems = job.settings.steering, []
    missing = unreached(job.log, steering.require)
    for note in *never_applied(job.log), *unmatched(job.log, steering, job.app), *missing.values():
        job.note(note)
    if missing:
        problems.append(f"steering.require was not reached: {', '.join(missing)}; add a setup flow or raise --budget")
    if job.settings.techniques == ("rules",) and none_applied(job.log):
        problems.append("no rule ever applied, and the sweep had no other technique")
    if job.settings.har and (gap := unanswered(job.log, Path(job.settings.har))):
        (problems.append if gap.is_total else job.note)(gap.message)
    if _has_explored(job):
        ran = {row["name"]: row["reached"] for row in methods}
        visited = visited_in(read_traces(job.log), job.app.package)
        if cause := shortfall(visited, job.app, job.settings, ran, idle_setups(job.log, steering)):
            problems.append(cause)
    job.incomplete = ". ".join(problems) or None


def _has_explored(job: Job[Params]) -> bool:
    """False if the sweep only scanned or followed the user's own steps, or if an earlier stage says what stopped it."""
    runs = {name: run for name, run in job.sweep.current().items() if name in job.stage.reads}
    if any(run.seal and run.seal.problems for run in runs.values()):
        return False
    is_stressed = "stress" in runs and runs["stress"].record.params["method"] not in ("scripted", "interactive")
    return is_stressed or "exploration" in runs or "weighted-exploration" in runs


def _write(job: Job[Params], unit: str, things: Sequence[tuple[str, bool]]) -> None:
    job.writer.extend(REACH, ((unit, name, reached) for name, reached in things))
    job.writer.add(COVERAGE, unit=unit, reached=sum(reached for _, reached in things), total=len(things))


def stage(reads: tuple[str, ...]) -> Stage[Params]:
    return Stage("coverage", reads, writes=(REACH, COVERAGE), params=Params, plan=one_unit, work=work)
