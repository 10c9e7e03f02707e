"""Takes the rows of `violations` in the order of their rank, and diagnoses each by its technique's `Comparison`."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from pydantic import Field

from droidsweep.diagnose.comparisons import shortened, verified
from droidsweep.diagnose.stages.findings import write_finding
from droidsweep.diagnose.verdict import Diagnosis
from droidsweep.execute.executor import Executor
from droidsweep.execute.oracle import Difference, SetAside
from droidsweep.pipeline import budgeting
from droidsweep.pipeline.reading import Row
from droidsweep.pipeline.settings import Params
from droidsweep.pipeline.stage import Comparisons, Job, Planning, Stage, Task
from droidsweep.store.schema import CHANGES, CONTRASTS, FACTS, FINDINGS, PAIRS

# A violation is polished until it has had both so many runs and this share of the budget, and shortened for twice that.
_RUNS_FOR_ONE, _SHARE_FOR_ONE = 24, 0.1
_RANKS_WITH_GRACE = 3  # these may go past the budget
_REPRODUCED = "SELECT finding FROM checks WHERE hits > 0"
# An outcome that the screen before explains stays in `violations`, ranked last, and is no finding.
_TO_REPLAY = (
    f"FROM violations WHERE rule != 'explained' AND finding NOT IN ({_REPRODUCED}) ORDER BY rank, technique, seq"
)


class FunctionalDiagnosis(Params):
    replays: int = Field(3, ge=1, le=100)  # runs of the exported flow
    most: int = Field(1000, ge=1, le=1000)  # findings of each technique
    what: ClassVar[str] = "suspected functional bugs"
    is_sharded: ClassVar[bool] = True


class ChangeDiagnosis(FunctionalDiagnosis):
    replays: int = Field(1, ge=1, le=100)  # a build may have many changes, and each has had a control run
    what: ClassVar[str] = "changes"
    is_sharded: ClassVar[bool] = False  # only one unit can merge changes by their cause


def plan(planning: Planning[FunctionalDiagnosis]) -> list[Task]:
    reports = defaultdict(list)
    for row in planning.log.stream(_TO_REPLAY):
        reports[row["technique"], row["rank"]].append(row)
    # Each unit has its part of each technique's reports, and all those of one finding.
    dealt = Counter({technique: offset for offset, technique in enumerate(planning.stage.techniques)})
    units = planning.settings.shards if planning.params.is_sharded else 1
    owners: dict[str, int] = {}
    queues = defaultdict(list)
    for (technique, _), rows in reports.items():
        queues[owners.setdefault(rows[0]["finding"], dealt[technique] % units)].append(rows)
        dealt[technique] += 1
    return [
        {"reports": queue, "budget": planning.per_unit(len(queues)), "units": len(queues)} for queue in queues.values()
    ]


class _Unit:
    def __init__(self, comparisons: Mapping[str, Comparisons], job: Job[FunctionalDiagnosis]) -> None:
        self._job = job
        self._executor = Executor(job.session)
        self._compare = {technique: source(job, self._executor) for technique, source in comparisons.items()}
        self._grace = budgeting.grace(job.settings) / 2
        self._reproduced = job.log.column(_REPRODUCED)
        self._reported: dict[str, Difference] = {}
        self._diagnosed: list[tuple[Row, Diagnosis]] = []
        self._counts = Counter[str]()

    def work(self) -> None:
        """Every report has its first sighting tried before any has its second."""
        job, reports = self._job, self._job.task["reports"]
        left_out = over = 0
        for turn in range(max(map(len, reports))):
            for row in (rows[turn] for rows in reports if turn < len(rows)):
                if row["finding"] in self._reported:
                    continue
                if self._counts[row["technique"]] >= max(1, job.params.most // job.task["units"]):
                    self._set_aside(row, "the list was full; raise `most`")
                    over += turn == 0
                elif job.meter.left + (self._grace if turn == 0 and row["rank"] <= _RANKS_WITH_GRACE else 0) <= 0:
                    left_out += turn == 0
                else:
                    try:
                        self._diagnose(row)
                    except SetAside as reason:
                        self._set_aside(row, str(reason))
        self._write()
        if left_out:
            job.note(f"{job.params.what} that were not replayed for lack of time: {left_out}; raise --budget")
        if over:
            job.note(f"{job.params.what} that were not replayed, as the list was full: {over}; raise `most`")

    def _diagnose(self, row: Row) -> None:
        job, first_run = self._job, self._executor.runs
        comparison = self._compare[row["technique"]](row)
        if earlier := next((name for name, other in self._reported.items() if comparison.repeats(other)), None):
            raise SetAside(f"it is the bug of finding {earlier}")
        began, share = job.meter.spent, job.task["budget"] * _SHARE_FOR_ONE

        def has_had(times: int) -> bool:
            has_had_runs = self._executor.runs - first_run >= times * _RUNS_FOR_ONE
            return has_had_runs and job.meter.spent - began >= times * share

        def stop() -> bool:
            """The id depends on what shortening leaves, so that may go past the budget."""
            return job.meter.left <= -self._grace or has_had(2)

        found = shortened(comparison, stop, lambda: not has_had(1) and not job.meter.exhausted)
        is_minimal = not stop()
        finding = next((name for name, other in self._reported.items() if found.is_same_bug(other)), found.finding)
        if finding in self._reported or finding in self._reproduced:
            self._reported.setdefault(finding, found)
            raise SetAside(f"it is the bug of finding {finding}")
        diagnosis = replace(verified(self._executor, found, job.params.replays), is_minimal=is_minimal)
        self._diagnosed.append((row | {"finding": finding}, diagnosis))
        self._reported[finding] = found
        self._counts[row["technique"]] += 1

    def _write(self) -> None:
        """The findings swap ranks, so as to stand in the order of their precedence."""
        by_rank = sorted(self._diagnosed, key=lambda each: each[0]["rank"])
        ordered = sorted(by_rank, key=lambda each: self._reported[each[0]["finding"]].precedence)
        for (place, _), (row, diagnosis) in zip(by_rank, ordered, strict=True):
            write_finding(self._job, row | {"rank": place["rank"]}, diagnosis)

    def _set_aside(self, row: Row, reason: str) -> None:
        known = {name: row[name] for name in ("finding", "technique", "trace", "usual_trace", "seen", "usual_seen")}
        self._job.writer.add(CONTRASTS, **known, result=reason)


def work(comparisons: Mapping[str, Comparisons], job: Job[FunctionalDiagnosis]) -> None:
    _Unit(comparisons, job).work()


def stage(earlier: Sequence[Stage[Any]], *, of_builds: bool) -> Stage[FunctionalDiagnosis]:
    """It reads those of the `earlier` stages that write violations, and the stages that these read.

    Differences between two builds have a stage of their own, and so a share of the budget.
    """
    sources = [source for source in earlier if source.comparisons and source.needs_old_build is of_builds]
    comparisons = {name: source.comparisons for source in sources if source.comparisons for name in source.techniques}
    needed = {name for source in sources for name in (source.name, *source.reads)}
    return Stage(
        "change-diagnosis" if of_builds else "functional-diagnosis",
        reads=("recheck", *(source.name for source in earlier if source.name in needed)),
        writes=(*FACTS, CHANGES, CONTRASTS, FINDINGS),
        params=ChangeDiagnosis if of_builds else FunctionalDiagnosis,
        plan=plan,
        work=partial(work, comparisons),
        needs_device=True,
        weight=5 if of_builds else 0.6,
        weighs_if=PAIRS if of_builds else None,  # until then, the search for changes holds its share
        techniques=tuple(comparisons),
        needs_old_build=of_builds,
    )
