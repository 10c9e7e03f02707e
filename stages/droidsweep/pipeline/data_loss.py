"""Looks through every stored trace for what a rotation, relaunch or process death took from the user."""

from collections import defaultdict

from droidsweep.appdoctor.data_loss import DISTURBANCES, Loss, losses
from droidsweep.pipeline.reading import read_traces
from droidsweep.pipeline.settings import Params
from droidsweep.pipeline.stage import Job, Stage, one_unit
from droidsweep.pipeline.symptoms import DATA_LOSS
from droidsweep.store.schema import CANDIDATES


def work(job: Job[Params]) -> None:
    found: defaultdict[str, list[tuple[str, Loss]]] = defaultdict(list)
    disturbed = "trace IN (SELECT trace FROM steps WHERE list_contains(?, action))"
    for trace in read_traces(job.log, disturbed, [action.kind for action in DISTURBANCES]):
        for loss in losses(trace):
            found[loss.key].append((trace.id, loss))
    for sightings in found.values():
        # What is lost to a rotation is lost to a process death too. The everyday cause makes the better report.
        mildest = min(loss.cause for _, loss in sightings)
        for trace_id, loss in sightings:
            if loss.cause == mildest:
                job.writer.add(
                    CANDIDATES,
                    finding=loss.key,
                    technique="appdoctor",
                    kind="data-loss",
                    symptom=DATA_LOSS,
                    argument=f"{loss.key} {loss.cause.value}",
                    title=loss.title,
                    evidence=loss.evidence,
                    trace=trace_id,
                    seq=loss.seq,
                )


def stage(reads: tuple[str, ...]) -> Stage[Params]:
    return Stage("data-loss", reads, (CANDIDATES,), Params, one_unit, work, techniques=("appdoctor",))
