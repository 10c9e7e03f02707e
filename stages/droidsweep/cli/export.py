"""`droidsweep export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from droidsweep.cli import options as o
from droidsweep.cli.output import count, print_json, say, shown


def export(
    finding: Annotated[
        str | None,
        Argument(metavar="[FINDING]", help="A finding's id, or the start of it. Default: the sweep's recording."),
    ] = None,
    out: Annotated[
        Path | None,
        Option(
            metavar="PATH", help="A new folder, .zip or .har file. Default: droidsweep-ID.zip, or .har for a sweep."
        ),
    ] = None,
    sweep: o.SweepId = None,
    store: o.StoreDir = None,
    as_json: o.AsJson = False,
) -> int:
    """Pack a finding so that it replays without the store, or write a sweep's recording as HAR.

    The pack has its flow, the APK that shows it, the server's answers, and its steps in words and pictures.
    """
    from droidsweep.history.lookup import look_up
    from droidsweep.report.bundle import export_finding, export_recording
    from droidsweep.store.store import Store

    opened = Store(store)
    row = look_up(opened, finding, sweep) if finding else None
    if row is None or (out and out.suffix.lower() == ".har"):
        source = opened.sweep(row["last_seen"] if row else sweep)
        target = (out or Path(f"droidsweep-{source.id}.har")).absolute()
        entries = export_recording(source, row["finding"] if row else None, target)
        if as_json:
            print_json({"sweep": source.id, "path": target, "entries": entries})
        else:
            say(f"{shown(target)}\nIt has {count(entries, 'exchange')}. Give it to `sweep` or `replay` with --har.")
        return 0
    target = (out or Path(f"droidsweep-{row['finding']}.zip")).absolute()
    command = export_finding(opened, row, target)
    if as_json:
        print_json({"finding": row["finding"], "path": target, "replay": command})
    else:
        say(f"{shown(target)}\nInside it, this replays the finding:\n  {command}")
    return 0
