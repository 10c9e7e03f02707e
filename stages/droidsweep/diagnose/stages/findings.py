"""Writes a diagnosis as rows and flows."""

from typing import Any

from droidsweep.diagnose.verdict import Diagnosis
from droidsweep.execute.oracle import Difference
from droidsweep.failures.signature import signature_of
from droidsweep.pipeline.reading import Row
from droidsweep.pipeline.stage import Job
from droidsweep.store.schema import CHANGES, CONTRASTS, FINDINGS


def write_finding(job: Job[Any], candidate: Row, diagnosis: Diagnosis) -> None:
    """`candidate` has the `finding`, its `technique` and how often it was `seen`, and may have a `rank`."""
    name, evidence = candidate["finding"], diagnosis.evidence
    signature = evidence.failure and signature_of(evidence.failure, job.app.package)
    shared = {column: candidate[column] for column in ("finding", "technique", "seen")} | {"trace": evidence.trace.id}
    job.writer.add(
        FINDINGS,
        **shared,
        kind=evidence.kind,
        verdict=diagnosis.verdict,
        severity=evidence.severity,
        title=evidence.title,
        exception=signature and signature.exception,
        top_app_frame=signature and signature.top_app_frame,
        raw=evidence.failure and evidence.failure.raw,
        evidence=" ".join(filter(None, (evidence.explanation, diagnosis.reason))),
        hits=diagnosis.hits,
        tries=diagnosis.tries,
        device=str(job.session.device.profile),
        steps=diagnosis.steps,
        minimal=diagnosis.is_minimal,
        flow=job.writer.attach(f"flows/{name}.yaml", diagnosis.flow),
        rank=candidate.get("rank"),
    )
    if isinstance(evidence, Difference) and diagnosis.control_flow:
        job.writer.extend(CHANGES, ((name, *change) for change in evidence.changes))
        job.writer.add(
            CONTRASTS,
            **shared,
            result="reported",
            position=evidence.position,
            matter=evidence.causes,
            usual_trace=evidence.control.id,
            usual_position=evidence.control_position,
            usual_seen=candidate["usual_seen"],
            usual_flow=job.writer.attach(f"flows/{name}-usual.yaml", diagnosis.control_flow),
        )
    elif evidence.position is not None:
        job.writer.add(CONTRASTS, **shared, result="reported", position=evidence.position)
