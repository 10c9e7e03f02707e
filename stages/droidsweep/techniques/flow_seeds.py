"""Runs the flows of a team's suite, and explores from where they lead. Genie and `diff` start from its traces too."""

from droidsweep.base.errors import BadInput
from droidsweep.execute.executor import perform
from droidsweep.execute.explore import wander
from droidsweep.execute.guard import Refused
from droidsweep.execute.scenario import moves_of
from droidsweep.flows import Outcome, run_flow
from droidsweep.gui.trace import EndReason, Trace
from droidsweep.pipeline.settings import FLOW_SEEDS, FilePath, Params
from droidsweep.pipeline.stage import Job, Planning, Stage, Task
from droidsweep.pipeline.starting import first_sight, require_a_start
from droidsweep.store.schema import FACTS, FLOW_RUNS
from droidsweep.techniques.ape.model import Model
from droidsweep.techniques.ape.policy import ApePolicy

_STEPS = 40  # after a flow, or a part of one


class FlowSeeds(Params):
    flows: tuple[FilePath, ...] = ()


def plan(planning: Planning[FlowSeeds]) -> list[Task]:
    tasks = planning.fill()[: len(planning.params.flows)]
    return [task | {"flows": planning.params.flows[part :: len(tasks)]} for part, task in enumerate(tasks)]


def work(job: Job[FlowSeeds]) -> None:
    session = job.session
    session.wants_screenshot = first_sight(job)
    policy = ApePolicy(Model(), job.rng, session.device.profile)
    seeds = [trace for path in job.task["flows"] if (trace := _run(job, path))]
    for step in (step for trace in seeds for step in trace.steps):
        policy.observe(step)
    job.rng.shuffle(seeds)
    turn = 0
    while seeds and not job.meter.exhausted:  # from the end of each flow, and then from any of its steps
        moves = moves_of(seeds[turn % len(seeds)])
        policy.observe(session.begin())
        for move in moves if turn < len(seeds) else moves[: job.rng.randint(0, len(moves))]:
            if taken := perform(session, move):
                policy.observe(taken)
        wander(session, policy, _STEPS, until=lambda: job.meter.exhausted)
        session.finish(EndReason.RESTART)
        turn += 1
    require_a_start(job)


def _run(job: Job[FlowSeeds], path: str) -> Trace | None:
    """A flow that fails still leads somewhere, and a crash goes to diagnosis. To judge a suite is `replay`'s job."""
    flow = job.flow(path)
    if job.meter.exhausted:
        job.note("the budget ran out before all flows had run as seeds; raise --budget")
        return None
    try:
        result = run_flow(job.session, flow)
    except (BadInput, Refused) as error:
        job.note(f"the flow {flow.path.name} is no seed, as it cannot run here: {error}")
        return None
    job.writer.add(FLOW_RUNS, flow=path, trace=result.trace.id, outcome=str(result.outcome))
    if result.outcome is not Outcome.PASSED:
        job.note(job.session.guard.secrets.hide(f"the flow {flow.path.name} did not pass: {result}"))
    return None if result.trace.failures else result.trace


STAGE = Stage(
    FLOW_SEEDS,
    reads=(),
    writes=(*FACTS, FLOW_RUNS),
    params=FlowSeeds,
    plan=plan,
    work=work,
    needs_device=True,
    weight=2,
    techniques=("ape", "genie", "diff"),
    needs_flows=True,
)
