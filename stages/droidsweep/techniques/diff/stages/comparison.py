"""Compares the stored pairs of runs, and hands each distinct change to diagnosis."""

import itertools
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from droidsweep.execute.executor import Executor
from droidsweep.execute.oracle import CHANGED, Comparison
from droidsweep.execute.scenario import upgraded_build
from droidsweep.pipeline.reading import Row, read_traces
from droidsweep.pipeline.settings import Params
from droidsweep.pipeline.stage import Job, Stage, one_unit
from droidsweep.store.schema import VIOLATIONS
from droidsweep.techniques.diff.changes import Builds, Kind
from droidsweep.techniques.diff.comparison import ChangeComparison, PairRunner
from droidsweep.techniques.diff.evidence import title_of
from droidsweep.techniques.diff.identity import finding_id, sorts_of
from droidsweep.techniques.diff.matching import shown
from droidsweep.techniques.diff.pairs import Pair, Sighting, sightings
from droidsweep.techniques.diff.stages.build_diff import builds_of, changed_code
from droidsweep.techniques.diff.stages.pairs import read_pairs

_SIGHTINGS_PER_CHANGE = 2
_LESS_TELLING = 5  # so many times as far off counts a change that is not telling
_STILL_CHANGED = """
    SELECT finding, c.trace FROM checks AS c JOIN backlog USING (finding) WHERE c.hits > 0 AND kind = ? ORDER BY 1"""


class _Report(NamedTuple):
    """Changes of one sort that one step showed."""

    technique: str
    pair: Pair
    found: Sighting
    may_be_an_effect: bool  # after a difference that may have caused it
    has_diverged: bool  # the builds have not taken the same steps up to here, so they may well hold other data

    @property
    def urgency(self) -> tuple[Any, ...]:
        """An early step is also cheap to diagnose."""
        first = self.found.changes[0]
        distance = (self.found.new_seq + 1) * (1 if first.is_telling else _LESS_TELLING) * (1 + self.may_be_an_effect)
        is_explained = self.has_diverged and first.is_of_input
        return not first.what.is_major, self.can_wait, is_explained, distance, first.what.rank, self.pair.new.id

    @property
    def can_wait(self) -> bool:
        return self.may_be_an_effect and (self.has_diverged or not self.found.changes[0].is_of_input)


def work(job: Job[Params]) -> None:
    builds = builds_of(job)
    reports = sorted((r for pair in read_pairs(job.log) for r in _reports(builds, pair)), key=lambda r: r.urgency)
    by_key = defaultdict(list)
    for report in reports:
        for change in report.found.changes:
            by_key[report.technique, change.key].append(report)
    claimed: set[tuple[str, str]] = set()
    distinct = []
    for report in reports:
        if changes := [change for change in report.found.changes if (report.technique, change.key) not in claimed]:
            claimed.update((report.technique, change.key) for change in changes)
            distinct.append(report._replace(found=report.found._replace(changes=changes)))
    ranks = Counter[str]()
    for report in _in_turn(distinct):
        ranks[report.technique] += 1
        _write(job, report, ranks[report.technique], by_key[report.technique, report.found.changes[0].key])


def _in_turn(reports: list[_Report]) -> list[_Report]:
    """Late ones are often effects of the first. They take turns with the minor ones, so as not to crowd those out."""
    major, minor = ([r for r in reports if r.found.changes[0].what.is_major is wanted] for wanted in (True, False))
    turns = itertools.zip_longest(minor, (report for report in major if report.can_wait))
    return [report for report in major if not report.can_wait] + [report for turn in turns for report in turn if report]


def _reports(builds: Builds, pair: Pair) -> Iterator[_Report]:
    technique, may_be_an_effect, has_diverged = pair.technique, False, False
    for found in sightings(builds, pair):
        has_diverged |= found.follows_skipped_step
        for each in sorts_of(found):
            yield _Report(technique, pair, each, may_be_an_effect or has_diverged, has_diverged)
            has_diverged |= each.changes[0].what in (Kind.DEAD, Kind.SCREEN)
            may_be_an_effect |= found.new_seq > 0 and each.changes[0].what.rank < Kind.ACTION_GONE.rank


def _write(job: Job[Params], report: _Report, rank: int, alike: list[_Report]) -> None:
    steps, changes = report.pair.new.steps[: report.found.new_seq + 1], report.found.changes
    others = [other for other in alike if other.pair is not report.pair]
    for each in [report, *others][:_SIGHTINGS_PER_CHANGE]:
        job.writer.add(
            VIOLATIONS,
            finding=finding_id(report.pair, report.found),
            technique=report.technique,
            rank=rank,
            rule=str(changes[0].what),
            title=title_of(changes, steps, shown(steps[-1].after)),
            trace=each.pair.new.id,
            seq=each.found.new_seq,
            usual_trace=each.pair.old.id,
            usual_seq=each.found.old_seq,
            seen=len(alike),
            argument=json.dumps([change.key for change in changes]),
        )


def comparisons(job: Job[Any], executor: Executor) -> Callable[[Row], Comparison]:
    runner = PairRunner(executor, builds_of(job), changed_code(job))
    for row in job.log.rows(_STILL_CHANGED, CHANGED):
        for replay in read_traces(job.log, "trace = ?", row["trace"]):
            if upgraded_build(step.action for step in replay.steps) is None:
                runner.inherit(row["finding"], replay)

    def compare(row: Row) -> Comparison:
        pair = next(read_pairs(job.log, "trace = ? AND old_trace = ?", row["trace"], row["usual_trace"]))
        return ChangeComparison(runner, pair, json.loads(row["argument"]))

    return compare


STAGE = Stage(
    "comparison",
    reads=("build-diff", "flow-seeds", "exploration", "stress", "crud", "paired-runs", "upgrade-runs"),
    writes=(VIOLATIONS,),
    params=Params,
    plan=one_unit,
    work=work,
    techniques=("diff", "upgrade"),
    needs_old_build=True,
    comparisons=comparisons,
)
