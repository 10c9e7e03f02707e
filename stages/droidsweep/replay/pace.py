"""Tells when a trace has brought the app into a state where every step is slow, so that a clean start pays."""

from collections import deque
from statistics import median

RECENT_STEPS = 7
SLOW_MS = 600
SLOW_FACTOR = 10  # against the usual step, which takes seconds on some devices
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
    def is_bogged_down(self) -> bool:
        if len(self._recent) < RECENT_STEPS:
            return False
        recent = median(self._recent)
        return recent > SLOW_MS and recent > SLOW_FACTOR * median(self._usual)
