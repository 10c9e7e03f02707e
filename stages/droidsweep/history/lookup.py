"""Finds the sweep or the finding that a user names."""

from droidsweep.base.errors import BadInput
from droidsweep.pipeline.reading import Row
from droidsweep.store.store import Store
from droidsweep.store.sweep import Sweep
from droidsweep.store.views import open_views


def choose_sweep(store: Store, name: str | None, channel: str | None, package: str | None) -> Sweep:
    """The sweep of that name, else the newest, among those of the channel and the package."""
    sweeps = [store.sweep(name)] if name or not (channel or package) else store.sweeps() or [store.sweep()]
    for sweep in reversed(sweeps):
        if channel in (None, sweep.record.channel) and package in (None, sweep.app.package):
            return sweep
    wanted = " on ".join(filter(None, (package, channel and f"channel {channel}")))
    there = ", ".join(sorted({"{} on channel {}".format(*sweep.line) for sweep in sweeps}))
    raise BadInput(f"there is no such sweep of {wanted} in {store}, only of {there}")


def look_up(
    store: Store, name: str, sweep: str | None = None, channel: str | None = None, package: str | None = None
) -> Row:
    """The newest row of the finding whose id starts with `name`."""
    if not name.strip():
        raise BadInput("the finding's id is empty; `droidsweep findings` lists the ids")
    query = """
        SELECT DISTINCT ON (finding) findings.* FROM findings JOIN sweeps USING (sweep)
        WHERE starts_with(finding, ?) AND sweep = coalesce(?, sweep)
          AND channel = coalesce(?, channel) AND package = coalesce(?, package)
        ORDER BY finding, started DESC"""
    rows = open_views(store).rows(query, name.strip().lower(), sweep and store.sweep(sweep).id, channel, package)
    if len(rows) != 1:
        count = "several findings start" if rows else "no finding starts"
        raise BadInput(f"{count} with {name!r} in {store}; `droidsweep findings` lists their ids")
    return rows[0]
