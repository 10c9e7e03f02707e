"""`droidsweep findings`."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from droidsweep.base.errors import BadInput, Incomplete
from droidsweep.cli import options as o
from droidsweep.cli.output import print_json, say

if TYPE_CHECKING:
    from droidsweep.pipeline.outcome import Row
    from droidsweep.store.store import Store


def findings(
    finding: Annotated[str | None, Argument(metavar="FINDING", help="Show this one in full.")] = None,
    everything: Annotated[
        bool, Option("--all", help="Also those that are probably no bug, silenced, or long fixed.")
    ] = False,
    sweep: o.SweepId = None,
    store: o.StoreDir = None,
    as_json: o.AsJson = False,
) -> int:
    """List a sweep's findings, or show one in full."""
    from droidsweep.cli.summary import print_findings
    from droidsweep.pipeline.outcome import findings_of, is_listed, views_of
    from droidsweep.store.store import Store

    opened = Store(store)
    if finding:
        row = look_up(opened, finding, sweep)
        print_json(row) if as_json else _print_in_full(row, opened)
        return 0
    chosen = opened.sweep(sweep)
    log = views_of(chosen)
    rows = findings_of(log, chosen)
    if as_json:
        print_json([row for row in rows if everything or is_listed(row)])
    else:
        say(f"{chosen.app.package} {chosen.app.version}, sweep {chosen.id}")
        print_findings(rows, everything=everything)
    if problems := chosen.problems() + log.damage:
        raise Incomplete(f"this list may lack findings: {problems[0]}")
    return 0


def look_up(store: "Store", name: str, sweep: str | None = None) -> "Row":
    """The newest row of the finding whose id starts with `name`."""
    from droidsweep.store.views import open_views

    if not name.strip():
        raise BadInput("the finding's id is empty; `droidsweep findings` lists the ids")
    query = """
        SELECT DISTINCT ON (finding) findings.* FROM findings JOIN sweeps USING (sweep)
        WHERE starts_with(finding, ?) AND sweep = coalesce(?, sweep) ORDER BY finding, started DESC"""
    rows = open_views(store).rows(query, name.strip().lower(), store.sweep(sweep).id if sweep else None)
    if len(rows) != 1:
        count = "several findings start" if rows else "no finding starts"
        raise BadInput(f"{count} with {name!r} in {store.root}; `droidsweep findings` lists their ids")
    return rows[0]


def _print_in_full(row: "Row", store: "Store") -> None:
    from droidsweep.cli.summary import print_finding
    from droidsweep.report.evidence import Evidence

    print_finding(row)
    steps = "\n".join(Evidence(store.sweep(row["sweep"])).steps_of(row))
    flow = Path(row["flow"]).read_text(encoding="utf-8") if row["flow"] else None
    parts = {"Evidence": row["evidence"], "Steps": steps, "Reproducer": flow, "What happened": row["raw"]}
    for heading, text in parts.items():
        if text:
            say(f"\n{heading}:\n{textwrap.indent(text.rstrip(), '    ')}")
