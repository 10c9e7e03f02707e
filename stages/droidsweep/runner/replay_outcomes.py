"""What replays came to: an exit status, and plain values that hold no secret."""

from typing import Any

from droidsweep.execute.secrets import Secrets
from droidsweep.failures.signature import signature_of
from droidsweep.flows import Outcome
from droidsweep.runner.replays import Replay, Replays, typed_by

_FAILED = (Outcome.CRASHED, Outcome.ASSERTION_FAILED)
_STATUS = {"passed": 0, "skipped": 0, "failed": 1, "error": 3}


def exit_status(replays: Replays) -> int:
    """1 if the app failed in any replay; else 3 if any could not be followed; else 0."""
    statuses = {_STATUS[row["status"]] for row in summary_of(replays)["replays"]}
    return 1 if 1 in statuses else max(statuses)


def summary_of(replays: Replays) -> dict[str, Any]:
    secrets = Secrets()
    secrets.literals = typed_by([turn.flow for turn in replays.turns])  # the app may quote them
    for name in secrets.literals:
        secrets.add(name)
    rows = [_row(turn, replays, secrets) for turn in replays.turns]
    hits = sum(result.outcome in _FAILED for result in replays.results)
    return {"device": str(replays.profile), "hits": hits, "tries": len(rows), "replays": rows} | (
        {"unanswered": secrets.hide(replays.gap.message)} if replays.gap else {}
    )


def _row(turn: Replay, replays: Replays, secrets: Secrets) -> dict[str, Any]:
    result = turn.result
    failure = next(iter(result.trace.failures), None) if result else None
    signature = signature_of(failure, replays.app.package) if failure else None
    limit = signature.device_limit if signature and replays.profile.has_limits else None
    outcome = str(result.outcome) if result else "refused" if turn.refusal else "skipped"
    is_known = outcome in ("passed", "skipped")
    return {
        "flow": str(turn.flow.path),
        "name": turn.flow.name,
        "status": outcome if is_known else "failed" if outcome in _FAILED and not limit else "error",
        "outcome": outcome,
        "line": result.command.line if result and result.command else None,
        "command": str(result.command) if result and result.command else None,
        "reason": secrets.hide(result.reason if result else turn.refusal or "a flow before it in the order failed"),
        "repairs": result.repairs if result else (),
        "exception": signature.exception if signature else None,
        "top_app_frame": signature.top_app_frame if signature else None,
        "device_limit": limit,
        "raw": secrets.hide(failure.raw) if failure else None,
        "log": list(map(secrets.hide, result.log)) if result else [],
        "seconds": round(turn.seconds, 3),
        "device_seconds": round(sum(step.duration_ms for step in result.trace.steps) / 1000, 3) if result else 0,
    }
