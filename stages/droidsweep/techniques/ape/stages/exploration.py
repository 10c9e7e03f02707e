"""Explores the app with APE, in waves. Each wave starts from the model of all earlier traces."""

from collections.abc import Callable
from typing import Annotated, Literal

from droidsweep.execute.explore import explore
from droidsweep.execute.intents import intents
from droidsweep.execute.session import Session
from droidsweep.gui.actions import Action
from droidsweep.pipeline.reading import read_some
from droidsweep.pipeline.settings import AnyCase, Params
from droidsweep.pipeline.stage import Context, Job, Planning, Stage, Task
from droidsweep.pipeline.starting import NEVER_STARTED, first_sight
from droidsweep.screens.reader import Reader
from droidsweep.store.schema import FACTS, MODELS, SNAPSHOTS
from droidsweep.techniques.ape.entry_points import BUILT_IN, CONNECT
from droidsweep.techniques.ape.model import Model
from droidsweep.techniques.ape.monkey import MonkeyPolicy
from droidsweep.techniques.ape.policy import ApePolicy
from droidsweep.techniques.ape.stages.inheritance import fold, inherit, restore, save
from droidsweep.techniques.contrast.onboarding import onboarding_in
from droidsweep.techniques.contrast.stages.models import early_runs

_NETWORK_PERMISSIONS = {f"android.permission.ACCESS_{name}_STATE" for name in ("NETWORK", "WIFI")}
_MOST_RECALLED_STEPS = 4_000
_SKIP_ONBOARDING_RATE = 0.85


class Exploration(Params):
    policy: Annotated[Literal["ape", "ape-fixed", "random"], AnyCase] = "ape"
    inherit: bool = True  # False starts from nothing, whatever earlier sweeps learnt


def plan(planning: Planning[Exploration]) -> list[Task]:
    if planning.committed and not _has_started(planning):
        return []
    if planning.params.policy == "random":
        return planning.fill(snapshot=None)
    if planning.committed:
        return planning.fill(snapshot=_fold_last_wave(planning))
    return planning.fill(snapshot=inherit(planning) if planning.params.inherit else None)


def work(job: Job[Exploration]) -> None:
    session = job.session
    session.wants_screenshot = first_sight(job)
    if job.params.policy == "random":
        started = explore(session, MonkeyPolicy(job.rng, session.device.profile))
    else:
        snapshot = job.task["snapshot"]
        model = restore(job.log, snapshot) if snapshot else Model(adaptive=job.params.policy == "ape")
        policy = ApePolicy(model, job.rng, session.device.profile, entry_points(session))
        for trace in read_some(job.log, _MOST_RECALLED_STEPS, latest=True) if job.wave else ():
            for step in trace.steps:
                policy.recall(step)
        started = explore(session, policy, _opening(job))
        save(job, job.unit, model, MODELS if job.wave == job.stage.waves - 1 else SNAPSHOTS)
    if not started and not _has_started(job):
        job.incomplete = NEVER_STARTED


def _opening(job: Job[Exploration]) -> Callable[[], None]:
    """Most traces go straight through an onboarding that earlier waves have passed. The others explore its choices."""
    read = Reader()
    onboarding = onboarding_in(early_runs(job.log, read) if job.wave else [])

    def go_through() -> None:
        if onboarding.ways and job.rng.random() < _SKIP_ONBOARDING_RATE:
            onboarding.go_through(job.session, read)

    return go_through


def entry_points(session: Session) -> list[Action]:
    actions: list[Action] = [*intents(session.app)[0]]
    if not session.device.profile.online and _NETWORK_PERMISSIONS.intersection(session.app.permissions):
        actions.append(CONNECT)
    return [*BUILT_IN, *filter(session.guard.allows, actions)]


def _has_started(context: Context[Exploration]) -> bool:
    return bool(context.log.column("SELECT 1 FROM traces WHERE end_reason != 'never-started' LIMIT 1"))


def _fold_last_wave(planning: Planning[Exploration]) -> str:
    last_wave = planning.committed[-1].partition("u")[0]
    units = [unit for unit in planning.committed if unit.partition("u")[0] == last_wave]
    if len(units) == 1:
        return units[0]
    save(planning, last_wave, fold(planning.log, units))
    return last_wave


STAGE = Stage(
    "exploration",
    reads=(),
    writes=(*FACTS, SNAPSHOTS, MODELS),
    params=Exploration,
    plan=plan,
    work=work,
    needs_device=True,
    waves=3,
    weight=4,
    follows_yield=True,
    techniques=("ape",),
)
