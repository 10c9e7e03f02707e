"""Named heuristics, which a benchmark can switch off to measure what each is worth. This is not a user setting.

Test a heuristic last, as in `if is_form and REOPEN_FORM:`, so that `uses` counts the times that it decided something.
"""

import os
from dataclasses import dataclass

WITHOUT = "DROIDSWEEP_WITHOUT"  # the environment variable with the names to switch off, separated by commas


@dataclass(eq=False)
class Heuristic:
    name: str
    summary: str
    uses: int = 0  # in this process

    @property
    def is_on(self) -> bool:
        return self.name not in os.environ.get(WITHOUT, "").split(",")

    def __bool__(self) -> bool:
        self.uses += 1
        return self.is_on


HEURISTICS: dict[str, Heuristic] = {}  # of the modules imported so far


def heuristic(name: str, summary: str = "") -> Heuristic:
    return HEURISTICS.setdefault(name, Heuristic(name, summary))
