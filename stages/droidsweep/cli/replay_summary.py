"""Says how replays went."""

import textwrap
from collections import Counter
from collections.abc import Mapping
from typing import Any

from droidsweep.cli.output import count, say
from droidsweep.report.junit_flows import ending_of


def print_replays(summary: Mapping[str, Any]) -> None:
    """Of one flow: each way in which it ended."""
    rows = summary["replays"]
    outcomes = [row["outcome"] for row in rows]
    for outcome in dict.fromkeys(outcomes):
        row = rows[outcomes.index(outcome)]
        say(f"{outcomes.count(outcome)} of {len(rows)} on {summary['device']}: {ending_of(row)}")
        _print_details(row)


def print_suite(summary: Mapping[str, Any]) -> None:
    rows = summary["replays"]
    for row in rows:
        say(f"{row['status']:8}{row['name']} ({row['seconds']:.1f} s)")
        if row["status"] != "passed":
            say(f"    {ending_of(row)}")
            _print_details(row)
    counts = ", ".join(f"{number} {status}" for status, number in Counter(row["status"] for row in rows).items())
    say(f"\n{count(len(rows), 'flow')} on {summary['device']}: {counts}")


def _print_details(row: Mapping[str, Any]) -> None:
    for line in row["log"]:
        say(f"    console: {line}")
    for repair in row["repairs"]:
        say(f"    repaired: {repair}")
    if limit := row["device_limit"]:
        say(f"    This is a limit of the device, and no bug of the app: {limit}")
    if raw := row["raw"]:
        say(textwrap.indent(raw.rstrip(), "    "))
