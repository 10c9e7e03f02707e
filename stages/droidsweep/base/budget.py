"""Device work is paid for in wall time or in events."""

import math
import re
import time
from dataclasses import dataclass
from typing import Literal, Self

from droidsweep.base.errors import BadInput

_SECONDS = {"s": 1, "m": 60, "h": 3600}


@dataclass(frozen=True, slots=True)
class Budget:
    amount: float
    unit: Literal["s", "ev"]

    @classmethod
    def parse(cls, text: str) -> Self:
        plain = text.replace(" ", "").lower()
        if events := re.fullmatch(r"([1-9]\d{0,11})ev", plain):
            return cls(int(events[1]), "ev")
        if re.fullmatch(r"(\d{1,9}(\.\d+)?[smh])+", plain):
            seconds = sum(float(number) * _SECONDS[unit] for number, unit in re.findall(r"([\d.]+)([smh])", plain))
            if seconds > 0:
                return cls(seconds, "s")
        raise BadInput(f"{text!r} is not a budget; write a time such as 90s, 10m or 1h30m, or events such as 2000ev")

    def __str__(self) -> str:
        return f"{self.amount:.0f}{self.unit}"


class Meter:
    """Measures spending against a budget, from the moment it is made."""

    def __init__(self, budget: Budget | None = None) -> None:
        self.budget = budget
        self.events = 0
        self._began = time.monotonic()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    @property
    def is_timed(self) -> bool:
        return self.budget is not None and self.budget.unit == "s"

    @property
    def spent(self) -> float:
        return self.events if self.budget and self.budget.unit == "ev" else self.seconds

    @property
    def left(self) -> float:
        return self.budget.amount - self.spent if self.budget else math.inf

    @property
    def exhausted(self) -> bool:
        return self.budget is not None and self.spent >= self.budget.amount
