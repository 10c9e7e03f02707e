"""Checks after a sweep that it got where it had to."""

from typing import Any

from droidsweep.gui.trace import Observation
from droidsweep.gui.tree import Flag
from droidsweep.pipeline.reading import read_trees
from droidsweep.replay.names import Names
from droidsweep.store.log import Log

_STUCK_SHARE, _STUCK_FROM_STEPS = 0.6, 200
_TREES_AT_ONCE = 2_000


def unreached(log: Log, required: tuple[str, ...]) -> list[str]:
    missing = {name: Names([name]) for name in required}
    query = "SELECT DISTINCT activity, tree_after FROM steps WHERE tree_after NOTNULL"
    shown: list[dict[str, Any]] = log.rows(query) if missing else []
    while missing and shown:
        batch, shown = shown[:_TREES_AT_ONCE], shown[_TREES_AT_ONCE:]
        trees = read_trees(log, {row["tree_after"] for row in batch})
        seen = [Observation(trees[row["tree_after"]], row["activity"]) for row in batch]
        missing = {name: names for name, names in missing.items() if not any(map(names.has_screen, seen))}
    return list(missing)


def stuck_at_login(log: Log) -> str | None:
    """A note, if most of the sweep was spent in front of a password field."""
    query = """
        SELECT mode(activity) FILTER (locked) AS activity, avg(locked::INT) AS share, count(*) AS steps
        FROM (SELECT activity, tree_after IN (SELECT tree FROM widgets WHERE flags & ? != 0) AS locked
              FROM steps WHERE tree_after NOTNULL)"""
    (row,) = log.rows(query, Flag.PASSWORD)
    if row["steps"] < _STUCK_FROM_STEPS or row["share"] < _STUCK_SHARE:
        return None
    return (
        f"{row['share']:.0%} of the events ended at a password field, mostly in {row['activity']}; "
        "a setup flow under [[steering.setup]] in the config can log in"
    )
