"""Looks through every stored trace for tap targets with no label."""

from hashlib import blake2b

from droidsweep.pipeline.reading import read_traces
from droidsweep.pipeline.settings import Params
from droidsweep.pipeline.stage import Job, Stage, one_unit
from droidsweep.store.schema import CANDIDATES
from droidsweep.techniques.labels.oracle import LabelOracle, unlabelled

_SYMPTOM = "label"


def work(job: Job[Params]) -> None:
    traces = 0
    for trace in read_traces(job.log):
        traces += 1
        for widget_id in sorted({widget_id for _, widget_id, _ in unlabelled(trace)}):
            evidence = LabelOracle(widget_id).check(trace)
            assert evidence is not None
            finding = blake2b(f"{_SYMPTOM} {widget_id}".encode(), digest_size=6).hexdigest()
            job.hand_in(finding, evidence, _SYMPTOM, widget_id)
    job.count("traces read", traces)
    if not traces:
        job.incomplete = "no other technique drove the app; choose one too, as in --techniques ape,labels"


STAGE = Stage(
    "labels",
    reads=(),
    writes=(CANDIDATES,),
    params=Params,
    plan=one_unit,
    work=work,
    techniques=("labels",),
    by_default=False,
    oracles={_SYMPTOM: lambda widget_id, _: LabelOracle(widget_id)},
)
