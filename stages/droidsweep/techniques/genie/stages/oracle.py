"""Genie's oracle over the stored seeds and mutants, with no device. Equal errors merge, and the rarest come first."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial

from droidsweep.pipeline.reading import Row, read_traces
from droidsweep.pipeline.settings import NameList, Params
from droidsweep.pipeline.stage import Job, Stage, one_unit
from droidsweep.screens.reader import Fact, Reader
from droidsweep.store.log import Log
from droidsweep.store.schema import VIOLATIONS
from droidsweep.techniques.contrast.claims import Claim, Contrast
from droidsweep.techniques.contrast.comparison import Identify
from droidsweep.techniques.contrast.identity import finding_id, symptom
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.contrast.stages import models
from droidsweep.techniques.contrast.stages.comparisons import comparisons
from droidsweep.techniques.contrast.trials import Trials
from droidsweep.techniques.genie.comparison import GenieComparison
from droidsweep.techniques.genie.control import leaves_a_trace, may_be_independent
from droidsweep.techniques.genie.effects import Effects
from droidsweep.techniques.genie.oracle import Mutant, Violation, judge

_SIGHTINGS = 3  # of one error, that diagnosis may try
_MOST_VIOLATIONS = 6  # of one mutant
# An interruption is judged even if it did not come back.
_JUDGED = "FROM mutant_runs JOIN mutants USING (mutant) WHERE inserted > 0 OR events IN (['relaunch'], ['stop-start'])"


class OracleParams(Params):
    mask: NameList = ()  # more widgets to leave out
    learnt: bool = True  # False reads the views that varied between two runs of a seed


def mutants_of(log: Log, read: Reader) -> Iterator[Mutant]:
    rows = {row["trace"]: row for row in log.stream(_JUDGED)}
    seeds = models.runs_of(log, read, (row["seed"] for row in rows.values()))
    for trace in read_traces(log, f"trace IN (SELECT trace {_JUDGED})"):
        row = rows[trace.id]
        yield Mutant(seeds[row["seed"]], Run(trace, read), row["inserted_at"], row["inserted"] or 1)


def work(job: Job[OracleParams]) -> None:
    effects = Effects()
    errors: defaultdict[str, list[tuple[Mutant, Violation]]] = defaultdict(list)
    firsts: set[str] = set()  # the errors that were the clearest of some mutant
    for mutant in mutants_of(job.log, models.reader(job.log, job.params.mask, learnt=job.params.learnt)):
        found: dict[str, Violation] = {}
        violations = [violation for violation in judge(mutant, effects) if may_be_independent(mutant, violation)]
        for violation in sorted(violations, key=partial(leaves_a_trace, mutant))[:_MOST_VIOLATIONS]:
            found.setdefault(finding_id(mutant.contrast(violation)), violation)
        firsts.update(list(found)[:1])
        for finding, violation in found.items():
            errors[finding].append((mutant, violation))

    def urgency(finding: str) -> tuple[object, ...]:
        surest = min(leaves_a_trace(*sighting) for sighting in errors[finding])
        return finding not in firsts, surest, len({mutant.seed.trace.id for mutant, _ in errors[finding]}), finding

    # Each symptom has one of its triggers tried before any has a second.
    turns, counts = {}, Counter[object]()
    for finding in sorted(errors, key=urgency):
        mutant, violation = errors[finding][0]
        counts[key := symptom(mutant.contrast(violation))] += 1
        turns[finding] = counts[key] + (finding not in firsts)

    for rank, finding in enumerate(sorted(turns, key=turns.__getitem__), 1):
        sightings = sorted(errors[finding], key=lambda s: (leaves_a_trace(*s), s[1].screen + s[0].length))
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


def _compare(row: Row, usual: Run, deviant: Run, trials: Trials, identify: Identify) -> GenieComparison:
    (fact, shown), pivot = row["argument"]["claim"], row["argument"]["pivot"]
    inserted = tuple(range(pivot, pivot + len(deviant) - len(usual)))
    return GenieComparison(Contrast(usual, deviant, inserted, Claim(fact and Fact(*fact), shown)), trials, identify)


STAGE = Stage(
    "oracle",
    reads=("seed-generation", "mutant-generation", "mutant-execution"),
    writes=(VIOLATIONS,),
    params=OracleParams,
    plan=one_unit,
    work=work,
    techniques=("genie",),
    comparisons=partial(comparisons, _compare),
)
