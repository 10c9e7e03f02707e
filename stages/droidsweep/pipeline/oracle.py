"""Genie's oracle over the stored seeds and mutants, with no device. Equal errors merge, and the rarest come first."""

import json
from collections import defaultdict
from collections.abc import Iterator

from droidsweep.contrast.run import Run
from droidsweep.contrast.screen import Reader
from droidsweep.genie.effects import Effects
from droidsweep.genie.oracle import Insertion, Mutant, Violation, judge
from droidsweep.pipeline import models
from droidsweep.pipeline.reading import read_traces
from droidsweep.pipeline.settings import NameList, Params
from droidsweep.pipeline.stage import Job, Stage, one_unit
from droidsweep.store.log import Log
from droidsweep.store.schema import VIOLATIONS

_SIGHTINGS = 3  # of one error, that diagnosis may try
# An interruption is judged even if it did not come back.
_JUDGED = "FROM mutant_runs JOIN mutants USING (mutant) WHERE inserted > 0 OR events IN (['relaunch'], ['stop-start'])"


class Oracle(Params):
    mask: NameList = ()  # more widgets to leave out
    learnt: bool = True  # False reads the views that varied between two runs of a seed


def mutants_of(log: Log, read: Reader) -> Iterator[Mutant]:
    rows = {row["trace"]: row for row in log.stream(_JUDGED)}
    seeds = models.runs_of(log, read, (row["seed"] for row in rows.values()))
    for trace in read_traces(log, f"trace IN (SELECT trace {_JUDGED})"):
        row = rows[trace.id]
        yield Mutant(seeds[row["seed"]], Run(trace, read), row["inserted_at"], row["inserted"] or 1)


def work(job: Job[Oracle]) -> None:
    effects = Effects()
    errors: defaultdict[str, list[tuple[Mutant, Violation]]] = defaultdict(list)
    names: dict[object, str] = {}
    for mutant in mutants_of(job.log, models.reader(job.log, job.params.mask, learnt=job.params.learnt)):
        for violation in judge(mutant, effects)[:1]:
            errors[names.setdefault(mutant.error(violation), mutant.finding(violation))].append((mutant, violation))

    def urgency(finding: str) -> tuple[object, ...]:
        surest = min(mutant.kind is not Insertion.LOOK for mutant, _ in errors[finding])
        return surest, len({mutant.seed.trace.id for mutant, _ in errors[finding]}), finding

    for rank, finding in enumerate(sorted(errors, key=urgency), 1):
        sightings = sorted(errors[finding], key=lambda s: (s[0].kind is not Insertion.LOOK, s[1].screen + s[0].length))
        for mutant, violation in sightings[:_SIGHTINGS]:
            argument = {"pivot": mutant.pivot, "claim": violation.claim, "mask": job.params.model_dump()}
            job.writer.add(
                VIOLATIONS,
                finding=finding,
                technique="genie",
                rank=rank,
                rule=violation.rule,
                title=mutant.contrast(violation).title,
                trace=mutant.run.trace.id,
                seq=violation.screen + mutant.length,
                usual_trace=mutant.seed.trace.id,
                usual_seq=violation.screen,
                seen=len(sightings),
                argument=json.dumps(argument),
            )


STAGE = Stage(
    "oracle",
    reads=("seed-generation", "mutant-generation", "mutant-execution"),
    writes=(VIOLATIONS,),
    params=Oracle,
    plan=one_unit,
    work=work,
    techniques=("genie",),
)
