"""`droidsweep report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from droidsweep.base.errors import BadInput
from droidsweep.cli import options as o
from droidsweep.cli.output import print_json, say, shown


def report(
    sweep: o.SweepId = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where to write them. Default: the sweep's folder in the store.")
    ] = None,
    store: o.StoreDir = None,
    as_json: o.AsJson = False,
) -> int:
    """Write a sweep's HTML report, JUnit XML and Markdown summary.

    A sweep writes them itself; run this after a triage, or to have them in another place.
    """
    from droidsweep.report import write_reports
    from droidsweep.report.files import JUNIT, SUMMARY
    from droidsweep.store.store import Store

    chosen = Store(store).sweep(sweep)
    try:
        page = write_reports(chosen, out and out.absolute())
    except OSError as error:
        raise BadInput(f"cannot write the reports: {error}; give --out a folder that can be written") from error
    paths = {"html": page, "junit": page.with_name(JUNIT), "markdown": page.with_name(SUMMARY)}
    print_json({"sweep": chosen.id} | paths) if as_json else say("\n".join(map(shown, paths.values())))
    return 0
