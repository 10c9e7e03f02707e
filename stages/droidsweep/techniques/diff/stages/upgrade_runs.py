"""Makes data with the old build, and installs the new one over it."""

from droidsweep.base.errors import BadInput
from droidsweep.execute.explore import wander
from droidsweep.gui.trace import EndReason, Trace
from droidsweep.pipeline.reading import read_some
from droidsweep.pipeline.settings import Params
from droidsweep.pipeline.stage import Job, Planning, Stage, Task
from droidsweep.pipeline.starting import every_start_failed
from droidsweep.store.schema import FACTS, PAIRS
from droidsweep.techniques.ape.model import Model
from droidsweep.techniques.ape.policy import ApePolicy
from droidsweep.techniques.diff.stages.build_diff import builds_of
from droidsweep.techniques.diff.stages.pairs import old_build_starts, stopping_for_the_old_build, write_pair
from droidsweep.techniques.diff.upgrade import scripts, upgrades

_MOST_EARLIER_STEPS = 20_000
_EXPLORED_STEPS = 150


def plan(planning: Planning[Params]) -> list[Task]:
    old, new = planning.sweep.old_app, planning.app
    if old and (old.version_code or 0) > (new.version_code or 0):
        codes = f"{new.version_code} over {old.version_code}"
        planning.note(f"upgrade was skipped: Android does not install a lower version code, {codes}")
        return []
    shards = 0 if every_start_failed(planning.log) else planning.settings.shards
    return [{"part": part, "parts": shards, "budget": planning.per_unit(shards)} for part in range(shards)]


def work(job: Job[Params]) -> None:
    if not old_build_starts(job):
        return
    with stopping_for_the_old_build(job):
        _upgrade(job)


def _upgrade(job: Job[Params]) -> None:
    session = job.session
    traces = list(read_some(job.log, _MOST_EARLIER_STEPS, latest=False)) or _explore_old_build(job)
    wanted = scripts(traces)[job.task["part"] :: job.task["parts"]]
    try:
        for pair in upgrades(session, builds_of(job), wanted, ApePolicy(Model(), job.rng, session.device.profile)):
            write_pair(job, pair)
            job.count("upgrades tried", 1)
    except BadInput as refusal:  # as when the builds have different signatures
        job.note(f"upgrade was skipped: {refusal}")


def _explore_old_build(job: Job[Params]) -> list[Trace]:
    """For a third of the budget, when no other technique has found out how to make data."""
    session, meter, traces = job.session, job.meter, list[Trace]()
    policy = ApePolicy(Model(), job.rng, session.device.profile)
    while not traces or 2 * meter.spent < meter.left:
        policy.observe(session.begin(old_build=""))
        wander(session, policy, _EXPLORED_STEPS, until=lambda: 2 * meter.spent >= meter.left)
        traces.append(session.finish(EndReason.DONE))
    return traces


STAGE = Stage(
    "upgrade-runs",
    reads=("exploration", "paired-runs"),
    writes=(*FACTS, PAIRS),
    params=Params,
    plan=plan,
    work=work,
    needs_device=True,
    weight=1.2,
    techniques=("upgrade",),
    needs_old_build=True,
)
