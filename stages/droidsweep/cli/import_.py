"""`droidsweep import`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

from droidsweep.base.errors import BadInput
from droidsweep.cli import options as o
from droidsweep.cli.output import command, count, print_json, printable, say

if TYPE_CHECKING:
    from droidsweep.importers.recording import Remarks
    from droidsweep.store.sweep import Sweep


def import_(
    paths: Annotated[list[Path], Argument(metavar="PATH", help="Files, folders and archives.", readable=False)],
    store: o.StoreDir = None,
    as_json: o.AsJson = False,
) -> int:
    """Read DroidBot and Kea runs, hierarchy dumps and logcat files.

    A damaged file is named and skipped, the rest goes in, and the exit status is 3.
    """
    from droidsweep.importers.read import read_paths
    from droidsweep.importers.recording import Remarks
    from droidsweep.pipeline.importing import add_recordings
    from droidsweep.store.store import Store

    opened, remarks = Store(store), Remarks()
    with read_paths(paths, remarks) as recordings:
        for line in remarks.damaged:
            print(printable(f"droidsweep: {line}"), file=sys.stderr)
        if not recordings and not remarks.clean_logs:
            raise BadInput("nothing could be imported; give DroidBot or Kea output, hierarchy dumps or logcat files")
        sweeps, known = add_recordings(opened, recordings)
    rows = [_counts(sweep) for sweep in sweeps]
    if as_json:
        print_json({"sweeps": rows, "already_imported": known} | vars(remarks))
    else:
        _print(rows, known, remarks, str(opened))
    return 3 if remarks.damaged else 0


def _counts(sweep: "Sweep") -> dict[str, Any]:
    from droidsweep.store.log import Log

    [counts] = Log(sweep.current().values()).rows("""
        SELECT (SELECT count(*) FROM traces) AS traces, (SELECT count(*) FROM steps) AS steps,
               (SELECT count(DISTINCT tree) FROM widgets) AS trees, (SELECT count(*) FROM failures) AS failures""")
    return {"sweep": sweep.id, "package": sweep.app.package} | counts


def _print(rows: list[dict[str, Any]], known: int, remarks: "Remarks", store: str) -> None:
    for row in rows:
        counts = ", ".join(count(row[f"{noun}s"], noun) for noun in ("trace", "step", "tree", "failure"))
        say(f"sweep {row['sweep']}  {row['package']}: {counts}")
    if not rows:
        say("Nothing new.")
    for number, noun, remark in (
        (known, "item", "already in the store"),
        (remarks.clean_logs, "log", "with no crash or ANR"),
        (remarks.ignored, "file", "of other kinds, ignored"),
        (len(remarks.damaged), "file", "damaged, skipped"),
    ):
        if number:
            say(f"{count(number, noun)} {remark}")
    for note in remarks.notes:
        say(f"Note: {note}")
    if rows and rows[-1]["trees"]:
        say(f"\nNext:\n  {command('rerun model-mining --sweep ' + rows[-1]['sweep'], store)}")
    elif rows:
        say("\nNext:\n  " + command("sql 'select sweep, kind, exception, top_app_frame from failures'", store))
