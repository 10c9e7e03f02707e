"""How diagnosis asks whether a bug still shows. Each technique brings a symptom of its own."""

from dataclasses import dataclass
from typing import Literal, Protocol, runtime_checkable

from droidsweep.failures.signature import signature_of
from droidsweep.gui.trace import Failure, Trace

Severity = Literal["major", "minor"]  # minor: a lost dialog, menu or scroll position, with no input in it


class Symptom(Protocol):
    def shown_at(self, trace: Trace) -> int | None:
        """The first step after which the bug shows, if it does. Diagnosis drops the steps after that one."""
        ...

    def assertion(self, trace: Trace) -> str:
        """The flow command that must fail after this trace, which ends where the bug shows. A crash needs none."""
        ...


@runtime_checkable
class Explaining(Protocol):
    """A symptom that can put the shortened trace into words, which then replace the candidate's evidence."""

    def evidence(self, trace: Trace) -> str: ...

    def severity(self, trace: Trace) -> Severity: ...


@dataclass(frozen=True)
class Crash:
    """A crash or hang with one signature."""

    key: str
    package: str

    def shown_at(self, trace: Trace) -> int | None:
        return next((seq for seq, step in enumerate(trace.steps) if any(map(self.is_it, step.after.failures))), None)

    def assertion(self, trace: Trace) -> str:
        return ""

    def is_it(self, failure: Failure) -> bool:
        return signature_of(failure, self.package).key == self.key
