"""Replays the reproducers of earlier sweeps on this build, which tells known bugs from fixed and regressed ones.

The plan copies every earlier finding of the package and channel into `backlog`, and the units say in `checks` what
each reproducer did. The `findings` view draws the conclusions.
"""

import math
from pathlib import Path
from typing import Any

from pydantic import Field

from droidsweep.base.errors import BadInput
from droidsweep.device.port import MethodCoverage
from droidsweep.failures.signature import signature_of
from droidsweep.gui.trace import Failure
from droidsweep.pipeline.outcome import Row, is_quiet
from droidsweep.pipeline.settings import LISTED_VERDICTS, Params
from droidsweep.pipeline.stage import Job, Planning, Stage, Task
from droidsweep.replay.flow import Flow, FlowResult, Outcome, parse_flow, run_flow
from droidsweep.replay.guard import Refused
from droidsweep.store.log import Log
from droidsweep.store.schema import BACKLOG, CHECKS, FACTS
from droidsweep.store.store import Store
from droidsweep.store.views import open_views

# A reproducer that hit only now and then is run until a bug that is still there would be missed this rarely.
_CHANCE_OF_MISSING = 0.05
_MOST_REPLAYS = 10
_GUESSES = ("by position", "by a similar name")  # how the repairs end that may have picked another widget

_LATEST = """
    SELECT DISTINCT ON (finding) f.*, seen_in.apk_sha256 AS last_apk
    FROM findings AS f
    JOIN sweeps AS s USING (sweep)
    LEFT JOIN sweeps AS seen_in ON seen_in.sweep = f.last_seen
    ORDER BY finding, is_listed(verdict) DESC, s.started DESC"""


class Recheck(Params):
    replays: int = Field(3, ge=1, le=100)
    share: float = Field(0.5, gt=0, le=1)  # the most that it may take of the budget


def plan(planning: Planning[Recheck]) -> list[Task]:
    items = [item for row in _history(planning) if (item := _inherit(planning, row))]
    units = min(len(items), planning.settings.shards)
    return [
        {"findings": items[unit::units], "budget": planning.per_unit(units) * planning.params.share}
        for unit in range(units)
    ]


def _history(planning: Planning[Recheck]) -> list[Row]:
    sweep, store = planning.sweep, Store(planning.sweep.store_root)
    if last := sweep.current().get(planning.stage.name):
        # A rerun checks the same findings again: the sweeps that they came from may be gone.
        log = Log([last])
        log.require_intact()
        return log.rows("SELECT * REPLACE (? || '/' || flow AS flow) FROM backlog", str(sweep.folder))
    if not (earlier := store.earlier(sweep)):
        return []
    log = open_views(store, earlier)
    if log.damage:
        planning.note(f"history may lack findings: {log.damage[0]}")
    return sorted(log.rows(_LATEST), key=_urgency)


def _urgency(row: Row) -> tuple[bool, bool, bool]:
    """If the budget runs out, those that it left out last time go first this time."""
    return is_quiet(row), not row["open"], row["novelty"] != "not-checked"


def _inherit(planning: Planning[Recheck], row: Row) -> Task | None:
    """Copies a finding and its reproducer into this sweep. Returns what a unit needs to replay it, if one should."""
    is_listed = row["verdict"] in LISTED_VERDICTS
    path = Path(row["flow"]) if is_listed and row["flow"] else None
    text = path.read_text(encoding="utf-8") if path and path.is_file() else None
    flow = planning.writer.attach(f"flows/{row['finding']}.yaml", text) if text else None
    planning.writer.add(BACKLOG, **{name: row[name] for name, _ in BACKLOG.columns} | {"flow": flow})
    if text:
        needed = ("finding", "kind", "raw", "top_app_frame", "hits", "tries", "device", "open", "last_apk")
        return {name: row[name] for name in needed} | {"flow": text}
    if is_listed:
        planning.writer.add(CHECKS, finding=row["finding"], result="skipped", reason="it has no reproducer")
    return None


def work(job: Job[Recheck]) -> None:
    for item in job.task["findings"]:
        try:
            check = _skipped("the budget ran out before its turn") if job.meter.exhausted else _check(job, item)
        except (BadInput, Refused) as error:  # a secret is not set, or an action is lacking or avoided
            check = _skipped(f"its reproducer cannot run here: {error}")
        job.writer.add(CHECKS, finding=item["finding"], **check)


def _skipped(reason: str) -> dict[str, Any]:
    return {"result": "skipped", "reason": reason}


def _check(job: Job[Recheck], item: Task) -> dict[str, Any]:
    results, hits = _replay(job, item, parse_flow(item["flow"]))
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
    }


def _replay(job: Job[Recheck], item: Task, flow: Flow) -> tuple[list[FlowResult], list[FlowResult]]:
    """All replays, and those that showed the bug. One that was fixed runs once, with no pictures, unless it is back."""
    results: list[FlowResult] = []
    hits: list[FlowResult] = []
    job.session.wants_screenshot = lambda _: not hits if item["open"] else bool(hits)
    while len(results) < (job.params.replays if hits else _replays_to_clear(item, job.params.replays)):
        results.append(run_flow(job.session, flow))
        if shows(results[-1], flow, item, job.app.package):
            hits.append(results[-1])
        if not hits and [result.outcome for result in results] == [Outcome.DIVERGED] * 2:
            break  # looking for a widget that is gone takes long
    return results, hits


def _replays_to_clear(item: Task, usual: int) -> int:
    if not item["open"]:
        return 1
    if not item["hits"] or item["hits"] >= item["tries"]:
        return usual
    needed = math.ceil(math.log(_CHANCE_OF_MISSING) / math.log(1 - item["hits"] / item["tries"]))
    return max(usual, min(needed, _MOST_REPLAYS))


def shows(result: FlowResult, flow: Flow, item: Task, package: str) -> bool:
    """The same failure; or, for a bug that is no crash, the failure of the assertion that the reproducer ends in."""
    if result.outcome is Outcome.ASSERTION_FAILED:
        return item["kind"] in ("data-loss", "functional") and result.command is flow.commands[-1]
    for failure in result.trace.failures:
        # The earlier sweep may have had no mapping file, or an earlier version's keys.
        known = {item["finding"], item["raw"] and signature_of(Failure(failure.kind, item["raw"]), package).key}
        forms = filter(None, (failure.raw, failure.shrunk))
        if known.intersection(signature_of(Failure(failure.kind, raw), package).key for raw in forms):
            return True
    return False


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
    if not any(repair.endswith(_GUESSES) for repair in result.repairs):
        return False
    device = job.session.device
    names = device.method_names(job.app) if isinstance(device, MethodCoverage) else ()
    if wanted := {index for index, name in enumerate(names) if name.partition("(")[0] == item["top_app_frame"]}:
        return not any(wanted.intersection(step.after.methods) for step in result.trace.steps)
    return sum(repair.endswith(_GUESSES[0]) for repair in result.repairs) > 1


STAGE = Stage(
    "recheck",
    reads=(),
    writes=(*FACTS, BACKLOG, CHECKS),
    params=Recheck,
    plan=plan,
    work=work,
    needs_device=True,
)
