"""Replays each finding that seems new on the baseline build. One that shows there too was there all along.

With `against`, that build stands in for the baseline's.
"""

from typing import Any

from pydantic import Field

from droidsweep.base.errors import DroidsweepError
from droidsweep.device.port import DeviceLost
from droidsweep.execute.scenario import upgraded_build
from droidsweep.execute.session import Session, Unrecorded
from droidsweep.flows import Flow, FlowResult, Outcome, parse_flow, run_flow
from droidsweep.flows.commands import Expect
from droidsweep.flows.run import actions_of
from droidsweep.pipeline.reproducers import control_of, flow_text, replays_to_rule_out, shows
from droidsweep.pipeline.settings import LISTED_VERDICTS, Params, mapping_of, old_mapping_of
from droidsweep.pipeline.stage import Job, Planning, Stage, Task
from droidsweep.store.log import Log
from droidsweep.store.schema import BASELINE_REPLAYS
from droidsweep.store.store import Store

# What this build shows, and what would fail it unchecked; but not what the baseline is known to have, and as badly.
_SEEM_NEW = """
    SELECT DISTINCT ON (finding) finding, kind, raw, flow, hits, tries FROM (
        SELECT finding, verdict, severity, kind, raw, flow, hits, tries, 1 AS age FROM findings
        WHERE finding NOT IN (SELECT finding FROM changes)  -- their diagnosis ran them on the old build
        UNION ALL
        SELECT finding, verdict, severity, kind, b.raw, b.flow, b.hits, b.tries, 2
        FROM backlog AS b LEFT JOIN checks AS c USING (finding)
        WHERE c.hits > 0 OR (open AND result != 'clean' AND in_baseline != 'unchecked')
    ) AS f
    WHERE list_contains($1, verdict) AND flow IS NOT NULL AND NOT EXISTS (
        FROM backlog AS b
        WHERE b.finding = f.finding AND in_baseline = 'open' AND list_contains($1, b.verdict)
          AND (b.severity, f.severity) IS DISTINCT FROM ('minor', 'major'))
    ORDER BY finding, age"""


class BaselineReplay(Params):
    replays: int = Field(3, ge=1, le=100)


def plan(planning: Planning[BaselineReplay]) -> list[Task]:
    """It takes no share of the budget: a finding that was left out would fail a build that is not to blame."""
    sweep = planning.sweep
    baseline = (
        None if planning.settings.against else next(iter(planning.log.column("SELECT baseline FROM baselines")), None)
    )
    if not baseline and not sweep.old_app:
        return []
    if baseline and all(other.id != baseline for other in Store(sweep.store_root).sweeps()):
        planning.note(f"the baseline, sweep {baseline}, is no longer stored, so nothing more was replayed on it")
        earlier = Log(filter(None, [sweep.current().get(planning.stage.name)]))
        for row in earlier.rows("SELECT * EXCLUDE (sweep, run) FROM baseline_replays"):
            planning.writer.add(BASELINE_REPLAYS, **row)
        return []
    verdicts = [*LISTED_VERDICTS, *planning.settings.fail_on, *["device-limit"] * bool(planning.settings.confirm_on)]
    findings = planning.log.rows(_SEEM_NEW, verdicts)
    units = min(len(findings), planning.settings.shards)
    return [{"baseline": baseline, "findings": findings[unit::units]} for unit in range(units)]


def work(job: Job[BaselineReplay]) -> None:
    store = Store(job.sweep.store_root)
    if job.task["baseline"]:
        baseline = store.sweep(job.task["baseline"])
        session = job.session_on(baseline.build, mapping_of(baseline))
    else:
        session = job.session_on(store.old_build(job.sweep, ""), old_mapping_of(job.sweep))
    session.recorder = Unrecorded()  # this sweep's tables speak of its own build alone
    for finding in job.task["findings"]:
        try:
            row = _replay(job, session, finding)
        except DeviceLost:
            raise
        except DroidsweepError as error:  # the old build does not install, or the setup flow does not suit it
            row = {"hits": 0, "tries": 0, "reason": str(error)}
        job.writer.add(BASELINE_REPLAYS, finding=finding["finding"], **row)


def _replay(job: Job[BaselineReplay], session: Session, finding: Task) -> dict[str, Any]:
    """One hit settles it."""
    flow = parse_flow(flow_text(job.sweep, finding["flow"]) or "")
    if upgraded_build(actions_of(flow)) is not None:  # it is about the step from an old build to this one
        return {"hits": 0, "tries": 0}
    most = replays_to_rule_out(finding, job.params.replays)
    for tries in range(1, most + 1):
        result = run_flow(session, flow)
        if shows(result, flow, finding, session.app.package):
            if result.outcome is Outcome.CRASHED or _assertion_can_pass(job, session, finding, flow, result):
                return {"hits": 1, "tries": tries}
            return {"hits": 0, "tries": tries, "reason": "its assertion fails there even without the bug's cause"}
        if result.outcome is not Outcome.PASSED:
            return {"hits": 0, "tries": tries, "reason": f"its reproducer ends otherwise there: {result}"}
    return {"hits": 0, "tries": most}


def _assertion_can_pass(
    job: Job[BaselineReplay], session: Session, finding: Task, flow: Flow, result: FlowResult
) -> bool:
    """On another build an assertion may fail only because a text has changed, which must not hide a new bug."""
    if control := flow_text(job.sweep, control_of(finding["flow"])):
        return run_flow(session, parse_flow(control)).outcome is Outcome.PASSED
    *earlier, assertion = (command.operation for command in flow.commands)
    if earlier and isinstance(earlier[-1], Expect):  # the flow has checked that it is in the right place
        return True
    wanted = assertion.condition.visible if isinstance(assertion, Expect) else None
    return wanted is None or any(wanted.find(step.after.tree) is not None for step in result.trace.steps)


STAGE = Stage(
    "baseline-replay",
    reads=("recheck", "change-diagnosis", "functional-diagnosis", "diagnosis"),
    writes=(BASELINE_REPLAYS,),
    params=BaselineReplay,
    plan=plan,
    work=work,
    needs_device=True,
)
