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

    @property
    def headings(self) -> tuple[str, str]:
        """Of the run that goes right, and of the one that goes wrong."""
        if self.right and self.right.trace.is_old:
            return "The old build", "The new build"
        return "The run that goes right", "The run that goes wrong"


def sides_of(log: Log, trace: Trace, *, full: bool = False) -> Sides:
    """Only the sweep that diagnosed a finding has its marks and its control run."""
    if not (rows := log.rows("FROM contrasts WHERE trace = ? AND result = 'reported'", trace.id)):
        return Sides(strip_of(log, trace, full=full))
    row = rows[0]
    wrong = strip_of(log, trace, row["matter"] or (), row["position"], full=full)
    if not row["usual_trace"]:
        return Sides(wrong)
    right = strip_of(log, read_trace(log, row["usual_trace"]), (), row["usual_position"], full=full)
    return Sides(wrong, right, (row["usual_seen"] and row["seen"], row["usual_seen"]))
