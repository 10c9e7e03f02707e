"""`droidsweep gc`."""

import dataclasses
from typing import Annotated

from typer import Option

from droidsweep.cli import options as o
from droidsweep.cli.output import count, print_json, say


def gc(
    keep: Annotated[
        int, Option(min=1, metavar="N", help="Keep this many of the newest sweeps of each package and channel.")
    ] = 14,
    days: Annotated[float, Option(min=0, metavar="N", help="Also keep every sweep younger than this.")] = 0,
    dry_run: Annotated[bool, Option("--dry-run", help="Say what would go, and remove nothing.")] = False,
    store: o.StoreDir = None,
    as_json: o.AsJson = False,
) -> int:
    """Remove old sweeps and leftover files.

    History stays as it is, and so does whatever an open finding refers to. It is safe beside a running sweep.
    """
    from rich.filesize import decimal

    from droidsweep.store.retention import Rule, collect
    from droidsweep.store.store import Store

    opened = Store(store)
    opened.require()
    done = collect(opened, Rule(keep, days), dry_run=dry_run)
    if as_json:
        print_json({"dry_run": dry_run} | dataclasses.asdict(done))
        return 0
    verb = "Would remove" if dry_run else "Removed"
    for sweep in done.sweeps:
        say(f"{verb} sweep {sweep}")
    for sweep, reason in done.spared.items():
        say(f"Sweep {sweep} stays: {reason}")
    things = f"{count(len(done.sweeps), 'sweep')}, {count(done.builds, 'build')}"
    say(f"{verb} {things} and {count(done.leftovers, 'leftover file')}: {decimal(done.bytes)}.")
    return 0
