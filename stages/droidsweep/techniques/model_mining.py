"""Builds the models from stored traces alone, with no device."""

from collections.abc import Iterator

from droidsweep.pipeline.reading import read_traces
from droidsweep.pipeline.settings import Params
from droidsweep.pipeline.stage import Job, Stage, one_unit
from droidsweep.screens.reader import Reader
from droidsweep.store.log import Log
from droidsweep.store.schema import INPUTS, REFINEMENTS, STATES, TRANSITIONS
from droidsweep.store.store import Store
from droidsweep.techniques.ape.model import Model
from droidsweep.techniques.contrast.onboarding import onboarding_in
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.contrast.stages import models
from droidsweep.techniques.contrast.survey import survey
from droidsweep.techniques.odin.model import LONGEST_INPUT, mine, word_of
from droidsweep.techniques.odin.stages import models as odin_models

_EXPLORATIONS = ("exploration", "weighted-exploration", "import")
_MOST_SWEEPS = 5
_MOST_SURVEYED_STEPS = 50_000
# The shortest traces first: they are nearest to the wiped app that seeds start from.
_SURVEYED = "trace IN (SELECT trace FROM traces QUALIFY sum(steps) OVER (ORDER BY steps, trace) - steps < ?)"


class ModelMining(Params):
    adaptive: bool = True  # False keeps APE's first abstraction
    inherit: bool = True  # False keeps earlier sweeps and imports out of Odin's model


def work(job: Job[ModelMining]) -> None:
    _mine_ape(job)
    techniques = job.settings.techniques or ("genie", "odin")
    read = Reader()  # both models read mostly the same trees
    if "genie" in techniques or "odin" in techniques:
        models.write_page_graph(job, survey(_runs(job, read)))
        models.write_onboarding(job, onboarding_in(models.early_runs(job.log, read)))
    if "odin" in techniques:
        _mine_odin(job, read)


def _runs(job: Job[ModelMining], read: Reader) -> Iterator[Run]:
    return (Run(trace, read) for trace in read_traces(job.log, _SURVEYED, _MOST_SURVEYED_STEPS))


def _mine_odin(job: Job[ModelMining], read: Reader) -> None:
    """It never reads extensions or diagnosis: determinism would split off the very deviants that are sought."""
    logs = [job.log, *([_earlier_explorations(job)] if job.params.inherit else [])]
    traces = (trace for log in logs for trace in read_traces(log, "list_contains(?, stage)", list(_EXPLORATIONS)))
    words = [word_of(Run(trace, read).until(LONGEST_INPUT)) for trace in traces]
    model = mine(words)
    odin_models.write_model(job, odin_models.ODIN, model)
    odin_models.write_words(job, ((word, model.kept[word.trace], None) for word in words))


def _earlier_explorations(job: Job[ModelMining]) -> Log:
    """Those of the same build, and the imports that name this build or none."""
    app, sweeps = job.app, Store(job.sweep.store_root).sweeps()
    earlier = [s for s in sweeps if s.record.started < job.sweep.record.started and s.app.package == app.package]
    same = [s for s in earlier if s.app.sha256 == app.sha256 or (s.is_import and not s.app.sha256)]
    return Log(run for s in same[-_MOST_SWEEPS:] for name, run in s.current().items() if name in _EXPLORATIONS)


def _mine_ape(job: Job[ModelMining]) -> None:
    model = Model(adaptive=job.params.adaptive)
    for trace in read_traces(job.log, "stage IN ('exploration', 'import')"):
        for step in trace.steps:
            if step.after.tree or step.after.settled or step.after.failures:  # else nobody saw where it led
                model.observe(step)
    job.writer.extend(STATES, (("ape", s.id, s.activity, s.actions, sorted(s.trees), None) for s in model.states()))
    job.writer.extend(
        TRANSITIONS, (("ape", t.source, t.action, t.target, t.count, *models.NO_SAMPLE) for t in model.transitions())
    )
    job.writer.extend(
        REFINEMENTS,
        (
            (seq, r.kind, r.activity, r.state, r.selector, r.before, r.after, r.cause)
            for seq, r in enumerate(model.refinements)
        ),
    )


STAGE = Stage(
    "model-mining",
    reads=(*_EXPLORATIONS, "async-forcing", "stress"),
    writes=(STATES, TRANSITIONS, REFINEMENTS, INPUTS),
    params=ModelMining,
    plan=one_unit,
    work=work,
)
