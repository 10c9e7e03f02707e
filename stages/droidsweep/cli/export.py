"""`droidsweep export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from droidsweep.cli import options as o
from droidsweep.cli.output import print_json, say, shown


def export(
    finding: Annotated[str, Argument(metavar="FINDING", help="A finding's id, or the start of it.")],
    out: Annotated[
        Path | None, Option(metavar="PATH", help="A new folder or .zip file. Default: droidsweep-FINDING.zip.")
    ] = None,
    sweep: o.SweepId = None,
    store: o.StoreDir = None,
    as_json: o.AsJson = False,
) -> int:
    """Pack a finding so that it replays without the store.

    The pack has its flow, the APK that shows it, and its steps in words and pictures.
    """
    from droidsweep.history.lookup import look_up
    from droidsweep.report.bundle import export_finding
    from droidsweep.store.store import Store

    opened = Store(store)
    row = look_up(opened, finding, sweep)
    target = (out or Path(f"droidsweep-{row['finding']}.zip")).absolute()
    command = export_finding(opened, row, target)
    if as_json:
        print_json({"finding": row["finding"], "path": target, "replay": command})
    else:
        say(f"{shown(target)}\nInside it, this replays the finding:\n  {command}")
    return 0
