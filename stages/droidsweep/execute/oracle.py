"""What a check has to provide, and the evidence that it gives back. The rest is the same for all checks."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from droidsweep.execute.scenario import Scenario
from droidsweep.gui.trace import Failure, Trace

Severity = Literal["major", "minor"]  # only major findings fail a sweep by default

CRASH = "crash"  # the name of the oracle that judges each row of `failures`
CHANGED = "changed"  # the kind of a finding that is only a difference from an old build


@dataclass(frozen=True)
class Evidence:
    """A run that shows a bug, and how to tell a person and a flow about it."""

    trace: Trace  # it ends where the bug shows
    title: str
    kind: str = "crash"
    severity: Severity = "major"
    explanation: str = ""
    failure: Failure | None = None  # the crash or hang, if that is the bug
    assertion: str = ""  # otherwise, the flow command that fails at the end of the trace
    position: int | None = None  # the widget to mark on the last screen
    assertion_after: int | None = None  # the step that the assertion follows, if it takes the later ones itself


class Oracle(Protocol):
    """Looks for one bug in one run."""

    def check(self, trace: Trace) -> Evidence | None: ...


class WidgetChange(NamedTuple):
    activity: str
    widget: str
    old: str
    new: str


@dataclass(frozen=True, kw_only=True)
class Difference(Evidence):
    """Evidence from two runs that should have ended alike. The assertion passes at the end of the control run."""

    finding: str  # its id, which depends on what shortening left
    scenario: Scenario
    control: Trace
    control_scenario: Scenario
    control_position: int | None
    causes: tuple[int, ...]  # the steps of `trace` that the control run lacks
    verdict: Literal["suspect", "verified"] = "suspect"  # if it replays; a person must judge a suspect
    changes: tuple[WidgetChange, ...] = ()  # if the control run is on an old build
    precedence: int = 0  # the lowest is listed first, whichever was diagnosed first

    def is_same_bug(self, other: "Difference") -> bool:
        return self.finding == other.finding


class SetAside(Exception):
    """A candidate is no finding. The message says why."""


class Comparison(Protocol):
    """Looks for one bug by comparing a run with a control run. A *part* is a range of moves that may be left out."""

    def repeats(self, other: Difference) -> bool:
        """Whether it is plain without a replay that this is that bug again."""
        ...

    def start(self) -> list[range]:
        """The parts with which the bug shows again. Raises `SetAside` if it does not."""
        ...

    def shows(self, kept: Sequence[range]) -> bool:
        """Whether the bug shows with only these parts."""
        ...

    def evidence(self, kept: Sequence[range]) -> Difference:
        """Raises `SetAside` if the difference has a harmless explanation."""
        ...
