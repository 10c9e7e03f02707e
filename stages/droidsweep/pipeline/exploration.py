"""Explores the app with APE, in waves: each starts from the model that all earlier traces add up to."""

import re
from collections.abc import Callable
from typing import Annotated, Literal

from droidsweep.ape.model import Model
from droidsweep.ape.monkey import MonkeyPolicy
from droidsweep.ape.policy import ApePolicy
from droidsweep.gui.trace import Observation
from droidsweep.pipeline.reading import read_traces, read_trees
from droidsweep.pipeline.settings import AnyCase, Params
from droidsweep.pipeline.stage import Context, Job, Planning, Stage, Task
from droidsweep.replay.explore import explore
from droidsweep.store.schema import FACTS, SNAPSHOTS

NEVER_STARTED = "the app never showed a screen"


class Exploration(Params):
    policy: Annotated[Literal["ape", "ape-fixed", "random"], AnyCase] = "ape"


def plan(planning: Planning[Exploration]) -> list[Task]:
    if planning.committed and not _has_started(planning):
        return []
    uses_model = planning.committed and planning.params.policy != "random"
    return planning.fill(snapshot=_fold_last_wave(planning) if uses_model else None)


def work(job: Job[Exploration]) -> None:
    session = job.session
    session.wants_screenshot = _first_sight(job)
    if job.params.policy == "random":
        started = explore(session, MonkeyPolicy(job.rng, session.device.profile))
    else:
        snapshot = job.task["snapshot"]
        model = _restore(job, snapshot) if snapshot else Model(adaptive=job.params.policy == "ape")
        started = explore(session, ApePolicy(model, job.rng, session.device.profile))
        _save(job, job.unit, model)
    if not started and not _has_started(job):
        job.incomplete = NEVER_STARTED


def _has_started(context: Context[Exploration]) -> bool:
    return bool(context.log.column("SELECT 1 FROM traces WHERE end_reason != 'never-started' LIMIT 1"))


def _fold_last_wave(planning: Planning[Exploration]) -> str:
    """The first unit's final model already holds its own traces, so only the others' are added."""
    last_wave = planning.committed[-1].partition("u")[0]
    first, *others = (unit for unit in planning.committed if unit.partition("u")[0] == last_wave)
    if not others:
        return first
    model = _restore(planning, first)
    for trace in read_traces(planning.log, "list_contains(?, unit)", others):
        for step in trace.steps:
            model.observe(step)
    _save(planning, last_wave, model)
    return last_wave


def _save(context: Context[Exploration], name: str, model: Model) -> None:
    context.writer.extend(SNAPSHOTS, ((name, seq, *row) for seq, row in enumerate(model.snapshot())))


def _restore(context: Context[Exploration], name: str) -> Model:
    stored = context.log.stream("SELECT kind, value FROM snapshots WHERE snapshot = ? ORDER BY seq", name)
    rows = [(row["kind"], row["value"]) for row in stored]
    trees = read_trees(context.log, {digest for _, value in rows for digest in re.findall(r"\b[0-9a-f]{20}\b", value)})
    return Model.restore(rows, trees.__getitem__)


def _first_sight(job: Job[Exploration]) -> Callable[[Observation], bool]:
    """One picture of each activity."""
    pictured = set(job.log.column("SELECT DISTINCT activity FROM steps WHERE screenshot IS NOT NULL"))

    def is_new(observation: Observation) -> bool:
        known = observation.activity in pictured
        pictured.add(observation.activity)
        return not known

    return is_new


STAGE = Stage(
    "exploration",
    reads=(),
    writes=(*FACTS, SNAPSHOTS),
    params=Exploration,
    plan=plan,
    work=work,
    needs_device=True,
    waves=3,
    weight=4,
    techniques=("ape",),
)
