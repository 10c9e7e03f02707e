"""Says how the replays of a flow went."""

import textwrap
from typing import Any

from droidsweep.apk.app import App
from droidsweep.cli.output import print_json, say
from droidsweep.execute.secrets import Secrets
from droidsweep.failures.signature import signature_of
from droidsweep.flows import Flow, FlowResult, Outcome
from droidsweep.runner.replays import Replays

_STATUS = {Outcome.PASSED: 0, Outcome.CRASHED: 1, Outcome.ASSERTION_FAILED: 1, Outcome.DIVERGED: 3}


def exit_status(replays: Replays, app: App) -> int:
    """1 if the app failed in any replay; else 3 if any could not be followed; else 0."""
    statuses = {3 if _device_limit(result, replays, app) else _STATUS[result.outcome] for result in replays.results}
    return 1 if 1 in statuses else max(statuses)


def print_replays(replays: Replays, app: App, flow: Flow, *, as_json: bool) -> None:
    secrets = Secrets()
    for name in flow.secrets:  # the user's own flow holds their values, and the app may quote them
        secrets.add(name)
    rows = [_row(result, replays, app, secrets) for result in replays.results]
    hits = sum(_STATUS[result.outcome] == 1 for result in replays.results)
    if as_json:
        print_json({"device": str(replays.profile), "hits": hits, "tries": len(rows), "replays": rows})
        return
    outcomes = [row["outcome"] for row in rows]
    for outcome in dict.fromkeys(outcomes):
        index = outcomes.index(outcome)
        say(f"{outcomes.count(outcome)} of {len(rows)} on {replays.profile}: {replays.results[index]}")
        for repair in rows[index]["repairs"]:
            say(f"    repaired: {repair}")
        if limit := rows[index]["device_limit"]:
            say(f"    This is a limit of the device, and no bug of the app: {limit}")
        if raw := rows[index]["raw"]:
            say(textwrap.indent(raw.rstrip(), "    "))


def _row(result: FlowResult, replays: Replays, app: App, secrets: Secrets) -> dict[str, Any]:
    failure = next(iter(result.trace.failures), None)
    signature = signature_of(failure, app.package) if failure else None
    return {
        "outcome": str(result.outcome),
        "line": result.command.line if result.command else None,
        "reason": secrets.hide(result.reason),
        "repairs": result.repairs,
        "exception": signature.exception if signature else None,
        "top_app_frame": signature.top_app_frame if signature else None,
        "device_limit": _device_limit(result, replays, app),
        "raw": secrets.hide(failure.raw) if failure else None,
    }


def _device_limit(result: FlowResult, replays: Replays, app: App) -> str | None:
    if not result.trace.failures or not replays.profile.has_limits:
        return None
    return signature_of(result.trace.failures[0], app.package).device_limit
