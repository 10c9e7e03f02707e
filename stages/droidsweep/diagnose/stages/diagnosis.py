"""Diagnoses each failure, by its signature, and each of the `candidates` that other stages hand in."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import Field

from droidsweep.diagnose.cases import Candidate, diagnose
from droidsweep.diagnose.reproducer import flow_of
from droidsweep.diagnose.stages.findings import write_finding
from droidsweep.diagnose.verdict import Diagnosis
from droidsweep.execute.oracle import CRASH
from droidsweep.failures.signature import signature_of
from droidsweep.gui.trace import Trace
from droidsweep.pipeline import budgeting
from droidsweep.pipeline.reading import Row, read_traces
from droidsweep.pipeline.settings import Params
from droidsweep.pipeline.stage import Job, OracleFactory, Planning, Stage, Task
from droidsweep.store.schema import CANDIDATES, CONTRASTS, FACTS, FINDINGS

Oracles = Mapping[str, OracleFactory]
Subject = dict[str, Any]  # one distinct report: a row of `candidates`, with the places where it was seen

_NAME = "diagnosis"
_TRACES_PER_REPORT = 5  # AppDoctor, 7.8
_REPORTS_PER_UNIT = 25  # they share the unit's budget, and a lost device costs them all a second try

# Every sighting of a bug, unless `recheck` has reproduced it with a shortest flow and at its full severity. A candidate
# comes before a failure of the same key, and so names its kind and technique.
_SIGHTINGS = f"""
    WITH reproduced AS (
        SELECT finding, minimal, severity FROM backlog JOIN checks USING (finding) WHERE checks.hits > 0)
    SELECT s.*, r.finding IS NOT NULL AND NOT coalesce(r.severity = 'minor' AND s.severity = 'major', false) AS is_known
    FROM (
        SELECT * EXCLUDE (sweep, run), 0 AS precedence FROM candidates
        UNION ALL BY NAME
        SELECT signature AS finding, '{CRASH}' AS symptom, signature AS argument, trace, seq, stage, 1 AS precedence
        FROM failures JOIN traces USING (trace)) AS s
    LEFT JOIN reproduced AS r USING (finding)
    WHERE NOT (is_known AND coalesce(r.minimal, false))
    ORDER BY finding, precedence, seq, trace"""
_FIELDS = ("finding", "kind", "symptom", "argument", "title", "evidence", "severity", "is_known")


class DiagnosisParams(Params):
    replays: int = Field(3, ge=1, le=100)  # runs of the exported flow
    retries: int = Field(6, ge=1, le=100)  # replays of stored traces before a report is pruned


def plan(techniques: Mapping[str, str], planning: Planning[DiagnosisParams]) -> list[Task]:
    sightings = defaultdict(list)
    for row in planning.log.stream(_SIGHTINGS):
        sightings[row["finding"]].append(row)
    subjects = [_subject(rows, techniques) for rows in sightings.values()]
    shards = planning.settings.shards
    units = min(len(subjects), shards * math.ceil(len(subjects) / (shards * _REPORTS_PER_UNIT)))
    subjects.sort(key=lambda subject: subject["places"][0][1])  # so that each unit has its part of the long ones
    return [
        {"subjects": subjects[unit::units], "budget": planning.per_unit(units), "turns": math.ceil(units / shards)}
        for unit in range(units)
    ]


def _subject(rows: Sequence[dict[str, Any]], techniques: Mapping[str, str]) -> Subject:
    first_sights: dict[str, int] = {}
    for row in sorted(rows, key=lambda row: row["seq"]):
        first_sights.setdefault(row["trace"], row["seq"])
    stages = {row["stage"] for row in rows}
    first_to_find = next(technique for stage, technique in techniques.items() if stage in (*stages, _NAME))
    return {name: rows[0][name] for name in _FIELDS} | {
        "technique": rows[0]["technique"] or first_to_find,
        "seen": len(first_sights),
        "places": list(first_sights.items())[:_TRACES_PER_REPORT],
    }


def work(oracles: Oracles, techniques: Mapping[str, str], job: Job[DiagnosisParams]) -> None:
    """A replay may meet a failure that no stage has seen, which is then diagnosed too."""
    subjects = job.task["subjects"]
    wanted = sorted({trace for subject in subjects for trace, _ in subject["places"]})
    traces = {trace.id: trace for trace in read_traces(job.log, "list_contains(?, trace)", wanted)}
    seen = set(job.log.column("SELECT DISTINCT signature FROM failures"))
    failed: dict[str, Trace] = {}
    job.recorder.on_failure = lambda trace: failed.update({trace.id: trace})
    while subjects:
        _diagnose(job, oracles, subjects, traces)
        traces = failed.copy()
        failed.clear()
        subjects = [_subject(rows, techniques) for rows in _new_failures(job, traces.values(), seen)]
        seen.update(subject["finding"] for subject in subjects)


def _new_failures(job: Job[DiagnosisParams], traces: Iterable[Trace], seen: Collection[str]) -> list[list[Row]]:
    """The sightings of each."""
    sightings: defaultdict[str, list[Row]] = defaultdict(list)
    for trace in traces:
        for seq, step in enumerate(trace.steps):
            for key in {signature_of(failure, job.app.package).key for failure in step.after.failures}.difference(seen):
                row = {"finding": key, "symptom": CRASH, "argument": key, "trace": trace.id, "seq": seq}
                sightings[key].append(defaultdict(lambda: None, row))
    return [sightings[key] for key in sorted(sightings)]


def _diagnose(
    job: Job[DiagnosisParams], oracles: Oracles, subjects: Sequence[Subject], traces: Mapping[str, Trace]
) -> None:
    pending = []
    for subject in subjects:
        oracle = oracles[subject["symptom"]](subject["argument"], job.app.package)
        cut = [traces[trace].until(seq) for trace, seq in subject["places"]]
        can_wait = subject["is_known"] or subject["severity"] == "minor"
        candidate = Candidate(subject["title"], oracle, cut, can_wait)
        if limited := _device_limit(job, candidate):
            _write(job, subject, candidate, limited)
        else:
            pending.append((subject, candidate))
    candidates = [candidate for _, candidate in pending]
    grace = budgeting.grace(job.settings) / job.task["turns"]
    diagnoses = diagnose(job.session, candidates, replays=job.params.replays, retries=job.params.retries, grace=grace)
    left_out = []
    for (subject, candidate), diagnosis in zip(pending, diagnoses, strict=True):
        if diagnosis:
            _write(job, subject, candidate, diagnosis)
        elif not subject["is_known"]:
            left_out.append(subject["title"])
    if left_out:
        more = f", and {len(left_out) - 1} more" if left_out[1:] else ""
        job.note(f"minor, and not replayed for lack of time: {left_out[0]}{more}; raise --budget")


def _device_limit(job: Job[DiagnosisParams], candidate: Candidate) -> Diagnosis | None:
    """It is not replayed here, but has a flow for a real device."""
    evidence = candidate.evidence_in(candidate.traces[0])
    limit = evidence.failure and signature_of(evidence.failure, job.app.package).device_limit
    if not limit or not job.session.device.profile.has_limits:
        return None
    reason = f"The embedded device is at fault: {limit}. Only a real device can tell whether the app is too."
    return Diagnosis("device-limit", reason, evidence, flow_of(job.session, evidence), len(evidence.trace.steps) - 1)


def _write(job: Job[DiagnosisParams], subject: Subject, candidate: Candidate, diagnosis: Diagnosis) -> None:
    """The stage that handed in a candidate may know more than one run shows, such as the rule that a crash breaks."""
    found = diagnosis.evidence
    has_own_title = found.failure or candidate.evidence_in(candidate.traces[0]).title == subject["title"]
    evidence = replace(
        found,
        title=found.title if has_own_title else subject["title"],
        kind=subject["kind"] or found.kind,
        explanation=found.explanation or subject["evidence"] or "",
    )
    write_finding(job, subject, replace(diagnosis, evidence=evidence))


def stage(earlier: Sequence[Stage[Any]], oracles: Oracles, technique: str) -> Stage[DiagnosisParams]:
    """It reads those of the `earlier` stages that make traces or candidates, and adds their oracles to `oracles`.

    `technique` is credited with a failure that no technique's stage met.
    """
    sources = [source for source in earlier if source.needs_device or CANDIDATES in source.writes]
    techniques = {source.name: source.techniques[0] for source in sources if source.techniques} | {_NAME: technique}
    oracles = {**oracles, **{name: oracle for source in sources for name, oracle in source.oracles.items()}}
    return Stage(
        _NAME,
        reads=tuple(source.name for source in sources),
        writes=(*FACTS, CONTRASTS, FINDINGS),
        params=DiagnosisParams,
        plan=partial(plan, techniques),
        work=partial(work, oracles, techniques),
        needs_device=True,
    )
