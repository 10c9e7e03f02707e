"""Replays the reproducers of earlier sweeps on this build, which tells known bugs from fixed and regressed ones.

The plan copies the findings of the baseline and of the channel into `backlog`, and the units say in `checks` what
each reproducer did. The `findings` view draws the conclusions.
"""

from typing import Any

from pydantic import Field

from droidsweep.base.errors import BadInput
from droidsweep.device.port import MethodCoverage
from droidsweep.execute.guard import Refused
from droidsweep.flows import Flow, FlowResult, Outcome, parse_flow, repaired_text, run_flow
from droidsweep.history.backlog import Backlog, backlog_of
from droidsweep.history.outcome import is_quiet
from droidsweep.pipeline.reading import Row
from droidsweep.pipeline.reproducers import control_of, flow_text, replays_to_rule_out, shows
from droidsweep.pipeline.settings import LISTED_VERDICTS, Params
from droidsweep.pipeline.stage import Job, Planning, Stage, Task
from droidsweep.store.history import history_of
from droidsweep.store.log import Log
from droidsweep.store.schema import BACKLOG, BASELINES, CHECKS, FACTS

_GUESSES = ("by position", "by a similar name")  # how the repairs end that may have picked another widget


class Recheck(Params):
    replays: int = Field(3, ge=1, le=100)
    share: float = Field(0.5, gt=0, le=1)  # the most that it may take of the budget


def plan(planning: Planning[Recheck]) -> list[Task]:
    backlog = _backlog(planning)
    items = [item for row in backlog.rows if (item := _inherit(planning, row))]
    units = min(len(items), planning.settings.shards)
    tasks: list[Task] = [
        {"findings": items[unit::units], "budget": planning.per_unit(units) * planning.params.share}
        for unit in range(units)
    ]
    return tasks + [{"findings": [], "damage": damage} for damage in backlog.damage[:1]]


def _backlog(planning: Planning[Recheck]) -> Backlog:
    """Also records the baseline."""
    sweep = planning.sweep
    if last := sweep.current().get(planning.stage.name):
        # A rerun checks the same findings again: the sweeps that they came from may be gone.
        log = Log([last])
        log.require_intact()
        for row in log.rows("SELECT * EXCLUDE (sweep, run) FROM baselines"):
            planning.writer.add(BASELINES, **row)
        return Backlog(log.rows("SELECT * REPLACE (? || '/' || flow AS flow) FROM backlog", str(sweep.folder)), [])
    history = history_of(sweep)
    if baseline := history.baseline:
        build = {"version": baseline.app.version, "apk_sha256": baseline.app.sha256}
        planning.writer.add(BASELINES, baseline=baseline.id, channel=baseline.record.channel, **build)
    backlog = backlog_of(history)
    return Backlog(sorted(backlog.rows, key=_urgency), backlog.damage)


def _urgency(row: Row) -> tuple[bool, bool, bool]:
    """If the budget runs out, those that it left out last time go first this time."""
    return is_quiet(row), not row["open"], row["novelty"] != "not-checked"


def _inherit(planning: Planning[Recheck], row: Row) -> Task | None:
    """Copies a finding and its reproducer into this sweep. Returns what a unit needs to replay it, if one should."""
    name, is_listed = row["finding"], row["verdict"] in LISTED_VERDICTS
    text = (row.get("edited_flow") or flow_text(planning.sweep, row["flow"])) if is_listed else None
    flow = planning.writer.attach(f"flows/{name}.yaml", text) if text else None
    planning.writer.add(BACKLOG, **{column: row[column] for column, _ in BACKLOG.columns} | {"flow": flow})
    if text:
        if control := flow_text(planning.sweep, control_of(row["flow"])):
            planning.writer.attach(f"flows/{name}-usual.yaml", control)
        needed = ("finding", "kind", "raw", "top_app_frame", "hits", "tries", "device", "open", "last_apk")
        return {column: row[column] for column in needed} | {"flow": text}
    if is_listed:
        planning.writer.add(CHECKS, finding=name, result="skipped", reason="it has no reproducer")
    return None


def work(job: Job[Recheck]) -> None:
    if "damage" in job.task:
        job.incomplete = f"history may lack findings: {job.task['damage']}"
    # These can fail the sweep, and the exit status must not hang on the budget.
    failing = job.log.column("SELECT finding FROM backlog WHERE open AND in_baseline != 'open'")
    for item in job.task["findings"]:
        is_late = job.meter.exhausted and item["finding"] not in failing
        try:
            check = _skipped("the budget ran out before its turn") if is_late else _check(job, item)
        except (BadInput, Refused) as error:  # a secret is not set, or an action is lacking or avoided
            check = _skipped(f"its reproducer cannot run here: {error}")
        job.writer.add(CHECKS, finding=item["finding"], **check)


def _skipped(reason: str) -> dict[str, Any]:
    return {"result": "skipped", "reason": reason}


def _check(job: Job[Recheck], item: Task) -> dict[str, Any]:
    flow = parse_flow(item["flow"])
    results, hits = _replay(job, item, flow)
    # The last hit of a finding that was fixed is the one with pictures.
    astray = [result for result in results if result.outcome is not Outcome.PASSED]
    shown = hits[0 if item["open"] else -1] if hits else (astray or results)[0]
    result, reason = ("reproduced", None) if hits else _why_not(job, item, shown)
    return {
        "result": result,
        "reason": reason,
        "hits": len(hits),
        "tries": len(results),
        "device": str(job.session.device.profile),
        "trace": shown.trace.id,
        "raw": next((failure.raw for failure in shown.trace.failures), None),
        "repairs": shown.repairs,
        "flow": _save_repairs(job, item, flow, shown) if result in ("reproduced", "clean") else None,
    }


def _save_repairs(job: Job[Recheck], item: Task, flow: Flow, result: FlowResult) -> str | None:
    """A guess is saved only if the bug showed: once saved, it would look like a run that needed no repair."""
    if not result.repairs or (result.outcome is Outcome.PASSED and _has_guessed(result)):
        return None
    return job.writer.attach(f"flows/{item['finding']}.repaired.yaml", repaired_text(item["flow"], flow, result))


def _has_guessed(result: FlowResult) -> bool:
    return any(repair.endswith(_GUESSES) for repair in result.repairs)


def _replay(job: Job[Recheck], item: Task, flow: Flow) -> tuple[list[FlowResult], list[FlowResult]]:
    """All replays, and those that showed the bug. One that was fixed runs once, with no pictures, unless it is back."""
    results: list[FlowResult] = []
    hits: list[FlowResult] = []
    job.session.wants_screenshot = lambda _: not hits if item["open"] else bool(hits)
    to_clear = replays_to_rule_out(item, job.params.replays) if item["open"] else 1
    while len(results) < (job.params.replays if hits else to_clear):
        results.append(run_flow(job.session, flow))
        if shows(results[-1], flow, item, job.app.package):
            hits.append(results[-1])
        if not hits and [result.outcome for result in results] == [Outcome.DIVERGED] * 2:
            break  # looking for a widget that is gone takes long
    return results, hits


def _why_not(job: Job[Recheck], item: Task, result: FlowResult) -> tuple[str, str | None]:
    """A clean run clears a finding only if it could have shown the bug."""
    where = f"at line {result.command.line} ({result.command.text})" if result.command else "at the start"
    if result.outcome is Outcome.CRASHED:
        return "other-failure", f"its reproducer met another failure {where}: {result.reason}"
    if result.outcome is not Outcome.PASSED:
        return "diverged", f"its reproducer could not be followed {where}: {result.reason}"
    if not item["open"]:
        return "clean", None
    if item["last_apk"] == job.app.sha256:
        return "inconclusive", "it did not recur, but this is the very build on which it was last seen"
    if job.session.device.profile.backend not in (item["device"] or ""):
        return "inconclusive", f"it did not recur here, but it was found on {item['device']}"
    if not item["hits"]:
        return "inconclusive", "it did not recur, but its reproducer has never shown it"
    if _may_have_strayed(job, item, result):
        return "inconclusive", f"its reproducer ran cleanly, but may have gone elsewhere: {'; '.join(result.repairs)}"
    return "clean", f"its reproducer needed repairs: {'; '.join(result.repairs)}" if result.repairs else None


def _may_have_strayed(job: Job[Recheck], item: Task, result: FlowResult) -> bool:
    """After a guess, the method that used to fail must have run. Where that cannot be told, one position may pass."""
    if not _has_guessed(result):
        return False
    device = job.session.device
    names = device.method_names(job.app) if isinstance(device, MethodCoverage) else ()
    if wanted := {index for index, name in enumerate(names) if name.partition("(")[0] == item["top_app_frame"]}:
        return not any(wanted.intersection(step.after.methods) for step in result.trace.steps)
    return sum(repair.endswith(_GUESSES[0]) for repair in result.repairs) > 1


STAGE = Stage(
    "recheck",
    reads=(),
    writes=(*FACTS, BACKLOG, BASELINES, CHECKS),
    params=Recheck,
    plan=plan,
    work=work,
    needs_device=True,
)
