"""`droidsweep report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from droidsweep.base.errors import BadInput, Incomplete
from droidsweep.cli import options as o
from droidsweep.cli.output import print_json, printable, say, shown


def report(
    sweep: o.SweepId = None,
    channel: o.Channel = None,
    package: o.Package = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where to write them. Default: the sweep's folder in the store.")
    ] = None,
    store: o.StoreDir = None,
    as_json: o.AsJson = False,
) -> int:
    """Write a sweep's HTML report, JUnit XML and Markdown summary.

    A sweep writes them itself; run this after a triage, or to have them in another place.
    """
    from droidsweep.base.console import stderr
    from droidsweep.cli.findings import name_of
    from droidsweep.history.lookup import choose_sweep
    from droidsweep.history.outcome import views_of
    from droidsweep.report import write_reports
    from droidsweep.report.files import JUNIT, SUMMARY
    from droidsweep.store.store import Store

    chosen = choose_sweep(Store(store), sweep, channel, package)
    log = views_of(chosen)
    try:
        page = write_reports(chosen, out and out.absolute(), log)
    except OSError as error:
        raise BadInput(f"cannot write the reports: {error}; give --out a folder that can be written") from error
    paths = {"html": page, "junit": page.with_name(JUNIT), "markdown": page.with_name(SUMMARY)}
    if as_json:
        print_json({"sweep": chosen.id, "package": chosen.app.package, "channel": chosen.record.channel} | paths)
    else:
        stderr.print(printable(f"Reports of {name_of(chosen)}"))
        say("\n".join(map(shown, paths.values())))
    if log.damage:
        raise Incomplete(f"the reports may lack findings: {log.damage[0]}")
    return 0
