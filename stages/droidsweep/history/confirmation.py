"""Replays the findings on the device of `--confirm-on`. The `findings` view draws the conclusions."""

from pydantic import Field

from droidsweep.base.errors import BadInput
from droidsweep.execute.guard import Refused
from droidsweep.flows import Outcome, parse_flow, run_flow
from droidsweep.pipeline.reproducers import flow_text, shows
from droidsweep.pipeline.settings import LISTED_VERDICTS, Params
from droidsweep.pipeline.stage import Job, Planning, Stage, Task
from droidsweep.store.schema import CONFIRMATIONS, FACTS

_TO_CONFIRM = """
    SELECT DISTINCT ON (finding) finding, kind, raw, flow FROM (
        SELECT finding, kind, raw, flow, 1 AS age FROM findings WHERE list_contains(?, verdict)
        UNION ALL
        SELECT finding, kind, raw, flow, 2 FROM backlog WHERE finding IN (SELECT finding FROM checks WHERE hits > 0)
    ) WHERE flow IS NOT NULL ORDER BY finding, age"""


class Confirmation(Params):
    replays: int = Field(3, ge=1, le=100)


def plan(planning: Planning[Confirmation]) -> list[Task]:
    """It takes no share of the budget: a finding that was left out could not be told from one that was refuted."""
    return planning.log.rows(_TO_CONFIRM, [*LISTED_VERDICTS, "device-limit"])


def work(job: Job[Confirmation]) -> None:
    finding, session = job.task["finding"], job.session
    try:
        flow = parse_flow(flow_text(job.sweep, job.task["flow"]) or "")
        results = [run_flow(session, flow) for _ in range(job.params.replays)]
    except (BadInput, Refused) as error:  # such as a hold of background work, which only the embedded device has
        job.note(f"finding {finding} was not replayed on {session.device.profile}: {error}")
        return
    misses = [result for result in results if not shows(result, flow, job.task, job.app.package)]
    astray = [result for result in misses if result.outcome is not Outcome.PASSED]
    if astray:
        job.note(f"finding {finding} did not replay to its end on {session.device.profile}: {astray[0]}")
    job.writer.add(
        CONFIRMATIONS,
        finding=finding,
        device=str(session.device.profile),
        hits=len(results) - len(misses),
        tries=len(results),
        diverged=len(astray),
    )


STAGE = Stage(
    "confirmation",
    reads=("recheck", "functional-diagnosis", "diagnosis"),
    writes=(*FACTS, CONFIRMATIONS),
    params=Confirmation,
    plan=plan,
    work=work,
    needs_device=True,
)
