"""The gate for Genie's and Odin's violations: each is replayed, shortened and written as a flow with an assertion."""

import json
from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any

from pydantic import Field

from droidsweep.history.outcome import Row
from droidsweep.pipeline import budgeting
from droidsweep.pipeline.settings import Params
from droidsweep.pipeline.stage import Job, Planning, Stage, Task
from droidsweep.screens.reader import Fact, Reader
from droidsweep.store.schema import CONTRASTS, FACTS, FINDINGS
from droidsweep.techniques.contrast.claims import Claim, Contrast
from droidsweep.techniques.contrast.explanations import explanation
from droidsweep.techniques.contrast.identity import is_same_bug
from droidsweep.techniques.contrast.moves import follow
from droidsweep.techniques.contrast.proof import prove
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.contrast.stages import models
from droidsweep.techniques.contrast.stages.known_bugs import KnownBugs
from droidsweep.techniques.contrast.trials import Trials
from droidsweep.techniques.genie import shortening as genie
from droidsweep.techniques.genie.stages.oracle import Oracle
from droidsweep.techniques.odin import shortening as odin
from droidsweep.techniques.odin.deviants import Mark

REPORTED = "reported"
_MOST_TRIALS = 24  # replays for shortening one report
# An outcome that the screen before explains stays in `violations`, ranked last, and is no finding.
_TO_REPLAY = """
    FROM violations WHERE rule != 'explained' AND finding NOT IN (SELECT finding FROM checks WHERE hits > 0)
    ORDER BY rank, technique, seq"""


class FunctionalDiagnosis(Params):
    replays: int = Field(3, ge=1, le=100)  # runs of the exported flow
    most: int = Field(1000, ge=1, le=1000)  # findings of each technique


def plan(planning: Planning[FunctionalDiagnosis]) -> list[Task]:
    reports = defaultdict(list)
    for row in planning.log.stream(_TO_REPLAY):
        reports[row["technique"], row["rank"]].append(row)
    # Each unit has its part of each technique's reports, and all those of one finding.
    shards, dealt = planning.settings.shards, Counter[str]()
    owners: dict[str, int] = {}
    queues = defaultdict(list)
    for (technique, _), rows in reports.items():
        queues[owners.setdefault(rows[0]["finding"], (dealt[technique] + (technique == "odin")) % shards)].append(rows)
        dealt[technique] += 1
    return [
        {"reports": queue, "budget": planning.per_unit(len(queues)), "units": len(queues)} for queue in queues.values()
    ]


class _Diagnosis:
    def __init__(self, job: Job[FunctionalDiagnosis]) -> None:
        self._job = job
        self._readers: dict[str, Reader] = {}
        self._grace = budgeting.grace(job.settings) / 2
        self._known = KnownBugs(job)
        self._reported: dict[str, Contrast] = {}
        self._counts: defaultdict[str, int] = defaultdict(int)

    def run(self) -> None:
        """Every report has its first sighting tried before any has its second."""
        job, reports = self._job, self._job.task["reports"]
        left_out = over = 0
        for turn in range(max(map(len, reports))):
            for rows in reports:
                row = rows[turn] if turn < len(rows) else None
                if row is None or row["finding"] in self._reported:
                    continue
                if self._counts[row["technique"]] >= max(1, job.params.most // job.task["units"]):
                    self._record(row, "the list was full; raise `most`")
                    over += turn == 0
                elif job.meter.left + (self._grace if turn == 0 and row["rank"] <= 3 else 0) <= 0:
                    left_out += turn == 0
                elif (result := self._diagnose(row)) != REPORTED:
                    self._record(row, result)
        if left_out:
            job.note(f"{left_out} suspected functional bugs were not replayed for lack of time; raise --budget")
        if over:
            job.note(f"{over} suspected functional bugs were not replayed, as the list was full; raise `most`")

    def _diagnose(self, row: Row) -> str:
        job, argument = self._job, json.loads(row["argument"])
        read = self._reader(argument["mask"])
        runs = models.runs_of(job.log, read, (row["trace"], row["usual_trace"]))
        run, usual = runs[row["trace"]].until(row["seq"]), runs[row["usual_trace"]].until(row["usual_seq"])
        # Shortening finds the trigger, on which the id depends, so it may go past the budget.
        trials: Trials = Trials(
            job.session, read, lambda: job.meter.left <= -self._grace or trials.count >= _MOST_TRIALS
        )
        found: Contrast | str
        if row["technique"] == "genie":
            (fact, shown), pivot = argument["claim"], argument["pivot"]
            inserted = tuple(range(pivot, pivot + len(run) - len(usual)))
            found = genie.shortened(Contrast(usual, run, inserted, Claim(fact and Fact(*fact), shown)), trials)
        else:
            found = odin.shortened(run, Mark.from_json(argument["mark"]), trials, is_grave=row["rule"] == "wrong-place")
        if isinstance(found, str):
            return found
        if reason := explanation(found, trials):
            return reason
        found = trials.with_plainest_trigger(found)
        same = next((finding for finding, other in self._reported.items() if is_same_bug(found, other)), None)
        finding = same or self._known.id_of(found, read)
        if finding in self._reported or self._known.is_reproduced(finding):
            self._reported.setdefault(finding, found)
            return f"it is the bug of finding {finding}"
        return self._report(row | {"finding": finding}, found, read)

    def _reader(self, params: Row) -> Reader:
        """`params` are those of the oracle that judged it. Odin's has no `learnt`."""
        if (key := json.dumps(params)) not in self._readers:
            oracle = Oracle(**params)
            self._readers[key] = models.reader(self._job.log, oracle.mask, learnt=oracle.learnt)
        return self._readers[key]

    def _report(self, row: Row, found: Contrast, read: Reader) -> str:
        job, session, finding = self._job, self._job.session, row["finding"]
        if isinstance(proof := prove(session, found, job.params.replays), str):
            return proof
        found = self._pictured(found, read)
        self._reported[finding] = found
        self._counts[row["technique"]] += 1
        usual_position, position = found.positions
        self._record(
            row,
            REPORTED,
            trace=found.deviant.trace.id,
            usual_trace=found.usual.trace.id,
            matter=[index + 1 for index in found.matter],
            position=position,
            usual_position=usual_position,
            usual_flow=job.writer.attach(f"flows/{finding}-usual.yaml", proof.usual_flow),
        )
        job.writer.add(
            FINDINGS,
            finding=finding,
            technique=row["technique"],
            kind="functional",
            verdict="suspect",  # that it replays does not make the behaviour wrong: a person must judge it
            title=found.title,
            hits=job.params.replays,
            tries=job.params.replays,
            device=str(session.device.profile),
            steps=len(found.deviant),
            flow=job.writer.attach(f"flows/{finding}.yaml", proof.flow),
            trace=found.deviant.trace.id,
            seen=row["seen"],
            evidence=found.explanation,
            rank=row["rank"],
            severity=found.severity,
            minimal=True,
        )
        return REPORTED

    def _pictured(self, found: Contrast, read: Reader) -> Contrast:
        session = self._job.session
        unpictured, session.wants_screenshot = session.wants_screenshot, lambda _: True
        usual, deviant = (Run(follow(session, run.moves, read), read) for run in (found.usual, found.deviant))
        session.wants_screenshot = unpictured
        is_whole = (len(usual), len(deviant)) == (len(found.usual), len(found.deviant))
        return (
            replace(found, usual=usual, deviant=deviant)
            if is_whole and found.claim.holds(usual.last, deviant.last)
            else found
        )

    def _record(self, row: Row, result: str, **more: Any) -> None:
        known = {name: row[name] for name in ("finding", "technique", "trace", "usual_trace", "seen", "usual_seen")}
        self._job.writer.add(CONTRASTS, **(known | more), result=result)


def work(job: Job[FunctionalDiagnosis]) -> None:
    _Diagnosis(job).run()


STAGE = Stage(
    "functional-diagnosis",
    reads=(
        "recheck",
        "exploration",
        "weighted-exploration",
        "seed-generation",
        "mutant-execution",
        "oracle",
        "input-calibration",
        "extension",
        "clustering",
    ),
    writes=(*FACTS, CONTRASTS, FINDINGS),
    params=FunctionalDiagnosis,
    plan=plan,
    work=work,
    needs_device=True,
    weight=0.6,
    techniques=("genie", "odin"),
)
