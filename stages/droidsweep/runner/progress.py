"""Counts what a worker sees, and passes it on a few times a second."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from droidsweep.failures.signature import signature_of
from droidsweep.gui.trace import Step

_INTERVAL_S = 0.25


@dataclass
class Tally:
    events: int = 0
    activities: set[str] = field(default_factory=set)
    failures: dict[str, str] = field(default_factory=dict)  # titles by signature


class Watcher(Protocol):
    def stage(self, name: str, wave: int, waves: int) -> None: ...

    def add(self, tally: Tally) -> None:
        """What happened since the last call. It may come from another thread."""
        ...


class StepCounter:
    def __init__(self, package: str, send: Callable[[Tally], None]) -> None:
        self._package = package
        self._send = send
        self._tally = Tally()
        self._due = 0.0

    def __call__(self, step: Step) -> None:
        self._tally.events += 1
        if step.after.activity:
            self._tally.activities.add(step.after.activity)
        for failure in step.after.failures:
            signature = signature_of(failure, self._package)
            if signature.device_limit is None:
                self._tally.failures[signature.key] = signature.title
        if time.monotonic() >= self._due:
            self.flush()

    def flush(self) -> None:
        tally, self._tally = self._tally, Tally()
        self._due = time.monotonic() + _INTERVAL_S
        self._send(tally)
