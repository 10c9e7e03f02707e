"""What the device showed, and what was done to it."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from typing import Literal

from droidsweep.gui.actions import Action, Fidelity
from droidsweep.gui.log import LogEntry
from droidsweep.gui.tree import Tree

FailureKind = Literal["crash", "native", "anr"]
Source = Literal["live", "recorded", "fault", "unanswered"]


@dataclass(frozen=True, slots=True)
class Failure:
    """The app died or hung.

    For a crash, `raw` is the stack trace as Java prints it, perhaps under logcat's `FATAL EXCEPTION` heading. For an
    ANR it is a line `ANR in ...` and, where the backend can tell, the main thread's frames.
    """

    kind: FailureKind
    raw: str
    shrunk: str | None = None  # as the device gave it, if `raw` has the source's names from a mapping file


@dataclass(frozen=True, slots=True)
class Request:
    """An HTTP request of the app, with stand-ins for its secrets."""

    method: str
    url: str
    status: int | None  # None if it got no answer
    source: Source  # of its answer
    route: str = ""  # names the requests of its kind, as in "GET /items/*"
    body: str = ""  # its start
    repeatable: bool = True  # sending it twice does what sending it once does
    fault: str = ""  # of the `BreakRequest` that it met
    setup: bool = False  # a setup flow caused it, and not the step


@dataclass(frozen=True, slots=True)
class Observation:
    tree: Tree | None  # None if the app is not in front: it crashed, exited, or was left
    activity: str | None  # the class of the activity in front
    settled: bool = True
    failures: tuple[Failure, ...] = ()  # since the last observation
    methods: tuple[int, ...] = ()  # the app's methods entered for the first time since the reset; see `MethodCoverage`
    notices: tuple[str, ...] = ()  # toasts and notifications since the last observation
    requests: tuple[Request, ...] = ()  # since the last observation; see `gateway_of`
    log: tuple[LogEntry, ...] = field(default=(), compare=False)  # for people: no verdict may depend on it

    @property
    def toasts(self) -> list[str]:
        return [notice.removeprefix("toast: ") for notice in self.notices if not notice.startswith("notification: ")]


@dataclass(frozen=True, slots=True)
class Step:
    action: Action
    position: int | None  # of the action's target, in `before`
    before: Tree | None
    after: Observation
    fidelity: Fidelity = Fidelity.FAITHFUL
    duration_ms: float = 0.0
    screenshot: str | None = None  # content hash of the picture taken after the step
    time: datetime | None = field(default=None, compare=False)  # when it ended
    kept_input: bool = False  # after this tap, the app shows text from the form outside its fields

    @property
    def opens_popup(self) -> bool:
        before, after = self.before, self.after.tree
        return before is not None and after is not None and after.floating and not before.floating


class EndReason(StrEnum):
    DONE = "done"  # all that was planned ran
    RESTART = "restart"  # the policy wanted a clean start
    BUDGET = "budget"
    FAILURE = "failure"
    DIVERGED = "diverged"  # a stored target was not on screen
    NEVER_STARTED = "never-started"


@dataclass(frozen=True, slots=True)
class Trace:
    """One run of the app, from a wipe to its end. The first step is `Reset`, and a step's index is its `seq`."""

    id: str
    steps: tuple[Step, ...]
    end_reason: EndReason
    is_old: bool = False  # it ended on an old build, and says nothing of the build under test

    def until(self, seq: int) -> "Trace":
        """Without the steps after that one."""
        return replace(self, steps=self.steps[: seq + 1])

    @property
    def failures(self) -> tuple[Failure, ...]:
        return tuple(failure for step in self.steps for failure in step.after.failures)
