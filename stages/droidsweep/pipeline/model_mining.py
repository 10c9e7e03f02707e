"""Builds the models from stored traces alone, with no device."""

from droidsweep.ape.model import Model
from droidsweep.pipeline.reading import read_traces
from droidsweep.pipeline.settings import Params
from droidsweep.pipeline.stage import Job, Stage, one_unit
from droidsweep.store.schema import REFINEMENTS, STATES, TRANSITIONS


class ModelMining(Params):
    adaptive: bool = True  # False keeps APE's first abstraction


def work(job: Job[ModelMining]) -> None:
    model = Model(adaptive=job.params.adaptive)
    for trace in read_traces(job.log):
        for step in trace.steps:
            if step.after.tree or step.after.settled or step.after.failures:  # else nobody saw where it led
                model.observe(step)
    job.writer.extend(STATES, (("ape", s.id, s.activity, s.actions, sorted(s.trees)) for s in model.states()))
    job.writer.extend(TRANSITIONS, (("ape", t.source, t.action, t.target, t.count) for t in model.transitions()))
    job.writer.extend(
        REFINEMENTS,
        (
            (seq, r.kind, r.activity, r.state, r.selector, r.before, r.after, r.cause)
            for seq, r in enumerate(model.refinements)
        ),
    )


STAGE = Stage(
    "model-mining",
    reads=("exploration", "import"),
    writes=(STATES, TRANSITIONS, REFINEMENTS),
    params=ModelMining,
    plan=one_unit,
    work=work,
)
