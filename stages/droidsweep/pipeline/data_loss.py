"""Looks through every stored trace for what a rotation, relaunch or process death took from the user."""

from droidsweep.appdoctor.data_loss import DISTURBANCES, losses
from droidsweep.appdoctor.loss_groups import Inherited, Sighting, grouped
from droidsweep.pipeline.reading import read_traces
from droidsweep.pipeline.settings import LISTED_VERDICTS, Params
from droidsweep.pipeline.stage import Job, Stage, one_unit
from droidsweep.pipeline.symptoms import DATA_LOSS, INPUT_LOSS
from droidsweep.store.schema import CANDIDATES

_INHERITED = """
    SELECT finding, title, coalesce(evidence, '') AS evidence, if(c.hits > 0, c.trace, NULL) AS replay
    FROM backlog LEFT JOIN checks AS c USING (finding)
    WHERE kind = 'data-loss' AND list_contains(?, verdict) ORDER BY first_seen, finding"""


def work(job: Job[Params]) -> None:
    disturbed = "trace IN (SELECT trace FROM steps WHERE list_contains(?, action))"
    traces = read_traces(job.log, disturbed, [action.kind for action in DISTURBANCES])
    sightings = [Sighting(trace.id, loss) for trace in traces for loss in losses(trace)]
    for group in grouped(sightings, [Inherited(**row) for row in job.log.rows(_INHERITED, LISTED_VERDICTS)]):
        for trace_id, loss in group.sightings:
            job.writer.add(
                CANDIDATES,
                finding=group.finding,
                technique="appdoctor",
                kind="data-loss",
                symptom=INPUT_LOSS if loss.worth else DATA_LOSS,
                argument=f"{loss.key} {loss.cause.value} {group.remark}",
                title=group.title,
                evidence=loss.evidence,
                trace=trace_id,
                seq=loss.seq,
                severity=loss.severity,
            )


def stage(reads: tuple[str, ...]) -> Stage[Params]:
    return Stage("data-loss", reads, (CANDIDATES,), Params, one_unit, work, techniques=("appdoctor",))
