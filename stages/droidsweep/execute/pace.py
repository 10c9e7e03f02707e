"""Notices when most steps of a trace have become slow, so that a restart is cheaper than going on."""

from collections import deque
from statistics import median

from droidsweep.base.heuristics import heuristic

END_SLOW_TRACE = heuristic("explore.end-slow-trace", "Under a time budget, end a trace whose steps have become slow.")
RECENT_STEPS = 7
SLOW_MS = 600
SLOW_FACTOR = 10  # times the usual step, which takes seconds on some devices
_USUAL_STEPS = 500


class Pace:
    def __init__(self) -> None:
        self._usual: deque[float] = deque(maxlen=_USUAL_STEPS)
        self._recent: deque[float] = deque(maxlen=RECENT_STEPS)

    def restart(self) -> None:
        self._recent.clear()

    def observe(self, duration_ms: float) -> None:
        self._usual.append(duration_ms)
        self._recent.append(duration_ms)

    @property
    def is_slow(self) -> bool:
        if len(self._recent) < RECENT_STEPS:
            return False
        recent = median(self._recent)
        return recent > SLOW_MS and recent > SLOW_FACTOR * median(self._usual) and bool(END_SLOW_TRACE)
