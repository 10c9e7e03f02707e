"""A finding's replay in pictures, beside the run that goes right if it has one."""

from dataclasses import dataclass

from droidsweep.gui.trace import Trace
from droidsweep.pipeline.reading import read_trace
from droidsweep.report.strip import Strip, strip_of
from droidsweep.store.log import Log


@dataclass(frozen=True)
class Sides:
    wrong: Strip
    right: Strip | None = None
    counts: tuple[int | None, int | None] = (None, None)  # how often each outcome was seen, if both were counted


def sides_of(log: Log, trace: Trace) -> Sides:
    """Only the sweep that diagnosed a finding has its marks and its control run."""
    if not (rows := log.rows("FROM contrasts WHERE trace = ? AND result = 'reported'", trace.id)):
        return Sides(strip_of(log, trace))
    row = rows[0]
    wrong = strip_of(log, trace, row["matter"] or (), row["position"])
    if not row["usual_trace"]:
        return Sides(wrong)
    right = strip_of(log, read_trace(log, row["usual_trace"]), (), row["usual_position"])
    return Sides(wrong, right, (row["usual_seen"] and row["seen"], row["usual_seen"]))
