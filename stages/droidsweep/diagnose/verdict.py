"""What diagnosis concludes about one candidate."""

from dataclasses import dataclass
from typing import Literal

from droidsweep.execute.oracle import Evidence

Verdict = Literal["verified", "likely-bug", "suspect", "likely-false", "pruned", "device-limit"]


@dataclass(frozen=True)
class Diagnosis:
    verdict: Verdict
    reason: str  # for the verdict
    evidence: Evidence  # from the last run that showed the bug
    flow: str
    steps: int  # of the flow
    hits: int = 0
    tries: int = 0
    is_minimal: bool = False  # no single step can be removed
    control_flow: str | None = None  # ends in the same assertion, and passes
