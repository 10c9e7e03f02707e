"""Looks through every stored trace for what a rotation, relaunch or process death took from the user."""

from droidsweep.pipeline.earlier import earlier_findings
from droidsweep.pipeline.reading import read_traces
from droidsweep.pipeline.settings import Params
from droidsweep.pipeline.stage import Job, Stage, one_unit
from droidsweep.store.schema import CANDIDATES
from droidsweep.techniques.appdoctor.data_loss import DISTURBANCES, LossOracle, losses
from droidsweep.techniques.appdoctor.loss_groups import Inherited, Sighting, grouped

DATA_LOSS, INPUT_LOSS = "data-loss", "input-loss"


def work(job: Job[Params]) -> None:
    disturbed = "trace IN (SELECT trace FROM steps WHERE list_contains(?, action))"
    traces = read_traces(job.log, disturbed, [action.kind for action in DISTURBANCES])
    sightings = [Sighting(trace.id, loss) for trace in traces for loss in losses(trace)]
    earlier = earlier_findings(job, "data-loss", "diagnosis")
    for group in grouped(sightings, [Inherited(*(row[name] for name in Inherited._fields)) for row in earlier]):
        for trace_id, loss in group.sightings:
            job.writer.add(
                CANDIDATES,
                finding=group.finding,
                technique="appdoctor",
                kind="data-loss",
                symptom=INPUT_LOSS if loss.input else DATA_LOSS,
                argument=f"{loss.key} {loss.cause.value} {group.remark}",
                title=group.title,
                evidence=loss.evidence,
                trace=trace_id,
                seq=loss.seq,
                severity=loss.severity,
            )


STAGE = Stage(
    "data-loss",
    reads=(),
    writes=(CANDIDATES,),
    params=Params,
    plan=one_unit,
    work=work,
    techniques=("appdoctor",),
    oracles={
        DATA_LOSS: lambda argument, _: LossOracle.parse(argument),
        INPUT_LOSS: lambda argument, _: LossOracle.parse(argument, of_input=True),
    },
)
