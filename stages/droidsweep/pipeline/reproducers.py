"""Reads stored reproducers, and tells whether a run of one showed its bug."""

import math

from droidsweep.failures.signature import signature_of
from droidsweep.flows import Flow, FlowResult, Outcome
from droidsweep.gui.trace import Failure
from droidsweep.pipeline.reading import Row
from droidsweep.store.sweep import Sweep

# A reproducer that hit only now and then is run until a bug that is still there would be missed this rarely.
_CHANCE_OF_MISSING = 0.05
_MOST_REPLAYS = 10


def flow_text(sweep: Sweep, path: str | None) -> str | None:
    """The text of a flow in that sweep's store; None if there is none."""
    file = path and sweep.file(path)
    return file.read_text(encoding="utf-8") if file and file.is_file() else None


def control_of(flow: str | None) -> str | None:
    """The path of a functional bug's control flow, which ends in the same assertion and passes."""
    return flow and f"{flow.removesuffix('.yaml').removesuffix('.repaired')}-usual.yaml"


def replays_to_rule_out(finding: Row, usual: int) -> int:
    """How many clean runs it takes to say that a build lacks the bug."""
    if not finding["hits"] or finding["hits"] >= finding["tries"]:
        return usual
    needed = math.ceil(math.log(_CHANCE_OF_MISSING) / math.log(1 - finding["hits"] / finding["tries"]))
    return max(usual, min(needed, _MOST_REPLAYS))


def shows(result: FlowResult, flow: Flow, finding: Row, package: str) -> bool:
    """Whether the run showed the finding: by the same failure, or else by failing the flow's last assertion."""
    if result.outcome is Outcome.ASSERTION_FAILED:
        return not finding["raw"] and result.fails_last_assertion_of(flow)
    for failure in result.trace.failures:
        # The earlier sweep may have had no mapping file, or an earlier version's keys.
        known = {
            finding["finding"],
            finding["raw"] and signature_of(Failure(failure.kind, finding["raw"]), package).key,
        }
        forms = filter(None, (failure.raw, failure.shrunk))
        if known.intersection(signature_of(Failure(failure.kind, raw), package).key for raw in forms):
            return True
    return False
