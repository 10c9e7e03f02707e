"""Says how the replays of a flow went."""

import textwrap

from droidsweep.apk.app import App
from droidsweep.cli.output import print_json, say
from droidsweep.flows import Flow
from droidsweep.runner.replays import Replays, summary_of


def print_replays(replays: Replays, app: App, flow: Flow, *, as_json: bool) -> None:
    summary = summary_of(replays, app, flow)
    if as_json:
        print_json(summary)
        return
    rows = summary["replays"]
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
