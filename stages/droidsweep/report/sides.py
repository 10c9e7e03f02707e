"""A functional bug as two runs side by side: the one that goes right, and the one that goes wrong."""

from dataclasses import dataclass

from droidsweep.gui.trace import Trace
from droidsweep.history.outcome import Row
from droidsweep.pipeline.reading import read_trace
from droidsweep.report.strip import Box, Strip, box_on, strip_of
from droidsweep.store.log import Log


@dataclass(frozen=True)
class Side:
    strip: Strip
    mark: Box | None  # on its last picture
    count: int | None  # how often Odin saw this outcome


@dataclass(frozen=True)
class Sides:
    usual: Side
    deviant: Side


def sides_of(log: Log, finding: Row) -> Sides | None:
    """None unless this sweep diagnosed it."""
    rows = log.rows("FROM contrasts WHERE trace = ? AND result = 'reported'", finding["trace"])
    if not rows:
        return None
    row = rows[0]
    usual, deviant = read_trace(log, row["usual_trace"]), read_trace(log, row["trace"])
    return Sides(
        _side(log, usual, row["usual_position"], row["usual_seen"], []),
        _side(log, deviant, row["position"], row["usual_seen"] and row["seen"], row["matter"]),
    )


def _side(log: Log, trace: Trace, position: int | None, count: int | None, matter: list[int]) -> Side:
    strip, tree = strip_of(log, trace, matter), trace.steps[-1].after.tree
    mark = box_on(strip.last, tree[position][-4:]) if strip.last and tree and position is not None else None
    return Side(strip, mark, count)
