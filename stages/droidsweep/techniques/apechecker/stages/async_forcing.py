"""Tries to make each of the scan's suspects happen, and hands those that did to diagnosis."""

from collections.abc import Iterator, Sequence
from functools import partial

from droidsweep.execute import slicing
from droidsweep.execute.oracle import CRASH
from droidsweep.execute.scenario import Move, in_form, moves_of
from droidsweep.failures.signature import signature_of
from droidsweep.gui.trace import Failure, Trace
from droidsweep.pipeline.reading import read_trace
from droidsweep.pipeline.settings import Params
from droidsweep.pipeline.stage import Job, Planning, Stage, Task
from droidsweep.store.schema import ASYNC_CHECKS, ASYNC_SITES, CANDIDATES, FACTS
from droidsweep.techniques.apechecker.forcing import Check, confirms, force
from droidsweep.techniques.apechecker.rules import RULES
from droidsweep.techniques.apechecker.stages import async_scan
from droidsweep.techniques.apechecker.suspect import Suspect

_STORED_TRACES, _GUESSES, _LONGEST_STORED = 2, 2, 60

# The steps at which the work began. A trace that went on to the use comes first.
_BEGINNINGS = """
    WITH entered AS (
        SELECT trace, seq, starts_with(name, $1) AS begins, starts_with(name, $2) AS uses
        FROM (SELECT trace, seq, unnest(methods) AS method FROM steps) JOIN methods USING (method)
        WHERE begins OR uses)
    SELECT trace, min(seq) FILTER (begins) AS first FROM entered
    GROUP BY trace HAVING first IS NOT NULL ORDER BY bool_or(uses) DESC, first, trace LIMIT $3"""


def plan(planning: Planning[Params]) -> list[Task]:
    suspects = planning.log.column("SELECT suspect FROM async_sites ORDER BY suspect")
    units = min(len(suspects), planning.settings.shards)
    return [{"suspects": suspects[unit::units], "budget": planning.per_unit(units)} for unit in range(units)]


def work(job: Job[Params]) -> None:
    query = "SELECT detail FROM async_sites WHERE list_contains(?, suspect) ORDER BY suspect"
    suspects = list(map(Suspect.model_validate_json, job.log.column(query, job.task["suspects"])))
    suspects.sort(key=lambda suspect: len(suspect.paths[0].events) if suspect.paths else _LONGEST_STORED)
    seen = _already_seen(job, suspects)
    unseen = [suspect for suspect in suspects if suspect.id not in {check.suspect.id for check in seen}]
    checks = [*seen, *(force(job.session, unseen, partial(_stored_ways, job)) if unseen else ())]
    for check in checks:
        _write(job, check)
    job.count("suspects", len(checks))
    job.count("suspects tried", sum(check.result != "not-tried" for check in checks))
    job.count("suspects confirmed", sum(check.result == "confirmed" for check in checks))
    if unconfirmed := sum(check.result != "confirmed" for check in checks):
        job.note(
            f"{unconfirmed} of {len(checks)} async suspects were not confirmed, and are no findings; "
            "the report and the view async_checks say why"
        )


def _already_seen(job: Job[Params], suspects: Sequence[Suspect]) -> list[Check]:
    """An error that an earlier stage ran into needs no test."""
    rows = job.log.rows("SELECT DISTINCT ON (signature) * FROM failures ORDER BY signature, seq, trace")
    checks = []
    for suspect in suspects:
        for row in rows:
            if confirms(suspect, failure := Failure(row["kind"], row["raw"], row["shrunk"]), job.app.package):
                checks.append(Check(suspect, "confirmed", "", 0, _cut(job, row["trace"], row["seq"]), failure))
                break
    return checks


def _stored_ways(job: Job[Params], suspect: Suspect) -> Iterator[Sequence[Move]]:
    """Short cuts through a trace, and then the trace itself."""
    for row in job.log.rows(_BEGINNINGS, f"{suspect.anchor}(", f"{suspect.use.method}(", _STORED_TRACES):
        trace = _cut(job, row["trace"], row["first"])
        guesses = slicing.guesses([trace]) if row["first"] > 1 else []
        for moves in dict.fromkeys(map(tuple, [*guesses[:1], *guesses[-_GUESSES:], moves_of(trace)])):
            if len(moves) <= _LONGEST_STORED:
                yield in_form(moves, job.session.device.profile)


def _cut(job: Job[Params], trace_id: str, seq: int) -> Trace:
    return read_trace(job.log, trace_id).until(seq)


def _write(job: Job[Params], check: Check) -> None:
    suspect, rule = check.suspect, RULES[check.suspect.rule]
    signature = check.failure and signature_of(check.failure, job.app.package)
    job.writer.add(
        ASYNC_CHECKS,
        suspect=suspect.id,
        result=check.result,
        reason=check.reason or None,
        attempts=check.attempts,
        finding=signature and signature.key,
    )
    if signature and check.trace:
        job.writer.add(
            CANDIDATES,
            finding=signature.key,
            technique="apechecker",
            kind="async",
            symptom=CRASH,
            argument=signature.key,
            title=signature.title,
            evidence=f"Rule {rule.name} (pattern {rule.pattern}). {suspect.message} {rule.remedy}",
            trace=check.trace.id,
            seq=len(check.trace.steps) - 1,
        )


STAGE = Stage(
    "async-forcing",
    reads=(async_scan.STAGE.name, "exploration"),
    writes=(*FACTS, ASYNC_CHECKS, CANDIDATES),
    params=Params,
    plan=plan,
    work=work,
    needs_device=True,
    weight=1,
    weighs_if=ASYNC_SITES,
    techniques=("apechecker",),
)
