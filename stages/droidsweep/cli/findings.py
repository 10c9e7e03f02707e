"""`droidsweep findings`."""

import textwrap
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from droidsweep.base.errors import Incomplete
from droidsweep.cli import options as o
from droidsweep.cli.output import print_json, say

if TYPE_CHECKING:
    from droidsweep.pipeline.reading import Row
    from droidsweep.store.store import Store
    from droidsweep.store.sweep import Sweep


def findings(
    finding: Annotated[str | None, Argument(metavar="FINDING", help="Show this one in full.")] = None,
    everything: Annotated[
        bool, Option("--all", help="Also those that are probably no bug, silenced, or long fixed.")
    ] = False,
    sweep: o.SweepId = None,
    channel: o.Channel = None,
    package: o.Package = None,
    store: o.StoreDir = None,
    as_json: o.AsJson = False,
) -> int:
    """List a sweep's findings, or show one in full."""
    from droidsweep.cli.summary import print_findings
    from droidsweep.history.lookup import choose_sweep, look_up
    from droidsweep.history.outcome import findings_of, is_listed, problems_of, views_of
    from droidsweep.store.store import Store

    opened = Store(store)
    if finding:
        row = look_up(opened, finding, sweep, channel, package)
        print_json(row) if as_json else _print_in_full(row, opened)
        return 0
    chosen = choose_sweep(opened, sweep, channel, package)
    log = views_of(chosen)
    rows, problems = findings_of(log, chosen), problems_of(chosen, log)
    if as_json:
        print_json([row for row in rows if everything or is_listed(row)])
    else:
        say(name_of(chosen))
        print_findings(rows, everything=everything, is_complete=not problems)
    if problems:
        raise Incomplete(f"this list may lack findings: {problems[0]}")
    return 0


def name_of(sweep: "Sweep") -> str:
    return f"{sweep.app.package} {sweep.app.version}, channel {sweep.record.channel}, sweep {sweep.id}"


def _print_in_full(row: "Row", store: "Store") -> None:
    from droidsweep.cli.summary import print_finding
    from droidsweep.pipeline.reproducers import flow_text
    from droidsweep.report.replays import Replays

    sweep = store.sweep(row["sweep"])
    say(name_of(sweep))
    print_finding(row)
    steps, flow = "\n".join(Replays(sweep).steps_of(row)), flow_text(sweep, row["flow"])
    parts = {"Evidence": row["evidence"], "Steps": steps, "Reproducer": flow, "What happened": row["raw"]}
    for heading, text in parts.items():
        if text:
            say(f"\n{heading}:\n{textwrap.indent(text.rstrip(), '    ')}")
