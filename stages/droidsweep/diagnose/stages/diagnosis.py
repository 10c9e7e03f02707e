"""The gate that every report passes: failures by signature, and the `candidates` that other stages hand in."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import Field

from droidsweep.diagnose.cases import Diagnosis, Report, diagnose
from droidsweep.diagnose.reproducer import write_flow
from droidsweep.diagnose.symptoms import CRASH, SYMPTOMS
from droidsweep.execute.oracle import Crash, Explaining
from droidsweep.failures.signature import signature_of
from droidsweep.gui.actions import Hold
from droidsweep.gui.trace import Failure, Trace
from droidsweep.pipeline import budgeting
from droidsweep.pipeline.reading import read_traces
from droidsweep.pipeline.settings import Params
from droidsweep.pipeline.stage import Job, Planning, Stage, Task
from droidsweep.store.schema import CANDIDATES, FACTS, FINDINGS

Subject = dict[str, Any]  # one distinct report: a row of `candidates`, with the places where it was seen

_TRACES_PER_REPORT = 5  # 7.8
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
    first_to_find = next((technique for stage, technique in techniques.items() if stage in stages), "appdoctor")
    return {name: rows[0][name] for name in _FIELDS} | {
        "technique": rows[0]["technique"] or first_to_find,
        "seen": len(first_sights),
        "places": list(first_sights.items())[:_TRACES_PER_REPORT],
    }


def work(job: Job[DiagnosisParams]) -> None:
    """A replay may meet a failure that no stage has seen, which is then diagnosed too."""
    subjects = job.task["subjects"]
    wanted = sorted({trace for subject in subjects for trace, _ in subject["places"]})
    traces = {trace.id: trace for trace in read_traces(job.log, "list_contains(?, trace)", wanted)}
    seen = set(job.log.column("SELECT DISTINCT signature FROM failures"))
    failed: dict[str, Trace] = {}
    job.recorder.on_failure = lambda trace: failed.update({trace.id: trace})
    while subjects:
        _diagnose(job, subjects, traces)
        traces = failed.copy()
        failed.clear()
        subjects = _new_failures(job, traces.values(), seen)
        seen.update(subject["finding"] for subject in subjects)


def _new_failures(job: Job[DiagnosisParams], traces: Iterable[Trace], seen: Collection[str]) -> list[Subject]:
    sightings = defaultdict(list)
    for trace in traces:
        for seq, step in enumerate(trace.steps):
            for key in {signature_of(failure, job.app.package).key for failure in step.after.failures}.difference(seen):
                row = {"finding": key, "symptom": CRASH, "argument": key, "trace": trace.id, "seq": seq}
                sightings[key].append(defaultdict(lambda: None, row))
    return [_subject(sightings[key], {}) for key in sorted(sightings)]


def _diagnose(job: Job[DiagnosisParams], subjects: Sequence[Subject], traces: Mapping[str, Trace]) -> None:
    pending = []
    for subject in subjects:
        report = _report(job, subject, traces)
        if limited := _device_limit(job, report):
            _write(job, subject, report, limited)
        else:
            pending.append((subject, report))
    reports = [report for _, report in pending]
    grace = budgeting.grace(job.settings) / job.task["turns"]
    diagnoses = diagnose(job.session, reports, replays=job.params.replays, retries=job.params.retries, grace=grace)
    left_out = []
    for (subject, report), diagnosis in zip(pending, diagnoses, strict=True):
        if diagnosis:
            _write(job, subject, report, diagnosis)
        elif not subject["is_known"]:
            left_out.append(report.title)
    if left_out:
        more = f", and {len(left_out) - 1} more" if left_out[1:] else ""
        job.note(f"minor, and not replayed for lack of time: {left_out[0]}{more}; raise --budget")


def _report(job: Job[DiagnosisParams], subject: Subject, traces: Mapping[str, Trace]) -> Report:
    symptom = SYMPTOMS[subject["symptom"]](subject["argument"], job.session)
    cut = [replace(traces[trace], steps=traces[trace].steps[: seq + 1]) for trace, seq in subject["places"]]
    report = Report(subject["title"], symptom, cut, can_wait=subject["is_known"] or subject["severity"] == "minor")
    failure = _failure(report, cut[0])
    return replace(report, title=signature_of(failure, job.app.package).title) if failure else report


def _failure(report: Report, trace: Trace) -> Failure | None:
    return next(filter(report.symptom.is_it, trace.failures), None) if isinstance(report.symptom, Crash) else None


def _device_limit(job: Job[DiagnosisParams], report: Report) -> Diagnosis | None:
    """It is not replayed here, but has a flow for a real device."""
    trace = report.traces[0]
    failure = _failure(report, trace)
    limit = failure and signature_of(failure, job.app.package).device_limit
    if not limit or job.session.device.profile.backend != "embedded":
        return None
    evidence = f"The embedded device is at fault: {limit}. Only a real device can tell whether the app is too."
    flow = write_flow(job.session, trace, report.symptom, report.title)
    return Diagnosis("device-limit", evidence, flow, len(trace.steps) - 1, trace, hits=0, tries=0)


def _write(job: Job[DiagnosisParams], subject: Subject, report: Report, diagnosis: Diagnosis) -> None:
    failure = _failure(report, diagnosis.trace)
    signature = failure and signature_of(failure, job.app.package)
    kind = subject["kind"] or _kind(failure, diagnosis.trace)
    seen, severity = subject["evidence"], subject["severity"] or "major"
    if isinstance(report.symptom, Explaining):
        seen, severity = report.symptom.evidence(diagnosis.trace), report.symptom.severity(diagnosis.trace)
    job.writer.add(
        FINDINGS,
        finding=subject["finding"],
        technique=subject["technique"],
        kind=kind,
        # That a functional report replays does not make the behaviour wrong: a person must judge it.
        verdict="suspect" if kind == "functional" and diagnosis.verdict == "verified" else diagnosis.verdict,
        title=signature.title if signature else report.title,
        exception=signature and signature.exception,
        top_app_frame=signature and signature.top_app_frame,
        hits=diagnosis.hits,
        tries=diagnosis.tries,
        device=str(job.session.device.profile),
        steps=diagnosis.steps,
        flow=job.writer.attach(f"flows/{subject['finding']}.yaml", diagnosis.flow),
        trace=diagnosis.trace.id,
        seen=subject["seen"],
        evidence=" ".join(filter(None, (seen, diagnosis.evidence))),
        raw=failure and failure.raw,
        severity=severity,
        minimal=diagnosis.is_minimal,
    )


def _kind(failure: Failure | None, trace: Trace) -> str:
    if any(isinstance(step.action, Hold) for step in trace.steps):
        return "async"
    return "anr" if failure and failure.kind == "anr" else "crash"


def stage(earlier: Sequence[Stage[Any]]) -> Stage[DiagnosisParams]:
    """It reads those of the `earlier` stages that make traces or candidates."""
    sources = [s for s in earlier if s.needs_device or CANDIDATES in s.writes]
    techniques = {source.name: source.techniques[0] for source in sources if source.techniques}
    reads = tuple(source.name for source in sources)
    return Stage(
        "diagnosis", reads, (*FACTS, FINDINGS), DiagnosisParams, partial(plan, techniques), work, needs_device=True
    )
