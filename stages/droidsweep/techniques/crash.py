"""The oracle for crashes and hangs, whichever technique ran into them."""

from dataclasses import dataclass

from droidsweep.execute.oracle import Evidence
from droidsweep.failures.signature import signature_of
from droidsweep.gui.actions import Hold
from droidsweep.gui.trace import Trace


@dataclass(frozen=True)
class CrashOracle:
    key: str  # of the failure's signature
    package: str

    def check(self, trace: Trace) -> Evidence | None:
        for seq, step in enumerate(trace.steps):
            for failure in step.after.failures:
                if (signature := signature_of(failure, self.package)).key == self.key:
                    was_held = any(isinstance(earlier.action, Hold) for earlier in trace.steps[:seq])
                    kind = "async" if was_held else "anr" if failure.kind == "anr" else "crash"
                    return Evidence(trace.until(seq), signature.title, kind, failure=failure)
        return None
