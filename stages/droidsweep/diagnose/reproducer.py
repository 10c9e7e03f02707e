"""The flow that the user is handed, and the runs of it that a verdict counts."""

from collections.abc import Callable
from typing import NamedTuple

from droidsweep.base.errors import BadInput
from droidsweep.execute.guard import Refused
from droidsweep.execute.oracle import Evidence
from droidsweep.execute.session import Session
from droidsweep.flows import FlowResult, Outcome, export_flow, parse_flow, run_flow
from droidsweep.flows.assertions import impatient
from droidsweep.gui.trace import Trace


class Runs(NamedTuple):
    hits: int
    tries: int
    pictured: Trace | None  # showed the bug, and has a screenshot after every step
    miss: str  # how a run ended that did not show it
    passed: bool = False  # a run reached the last step, and did not show it


def flow_of(session: Session, evidence: Evidence) -> str:
    ending = f"{evidence.assertion}\n" if evidence.assertion else ""
    trace = evidence.trace if evidence.assertion_after is None else evidence.trace.until(evidence.assertion_after)
    return export_flow(trace, session.app, evidence.title, env=session.env) + ending


def replay_flow(
    session: Session,
    text: str,
    evidence: Evidence,
    replays: int,
    *,
    shows: Callable[[Trace], object] = lambda _: True,
    pictures: bool = False,
    until_hit: bool = False,
    on_old_build: bool = False,
) -> Runs:
    """Runs the very text that is handed over, so that a fault of the export cannot pass for a bug.

    A run hits if its trace `shows` the bug, and the evidence's assertion, if it has one, fails. Runs are cold until one
    has hit, so no finding rests on warm restarts.
    """
    hits, tries, pictured, miss, passed = 0, 0, None, "", False
    try:
        patient = parse_flow(text)
        while tries < replays and not (hits and until_hit):
            # An assertion waits for many seconds before it fails. One run is enough to show that waiting does not help.
            waits = bool(evidence.assertion) and not hits
            flow = patient if waits else impatient(patient)
            is_pictured = pictures and not pictured and not waits
            with session.screenshots(is_pictured), session.changed(cold=session.env.cold or not hits):
                result = run_flow(session, flow, on_old_build=on_old_build)
            tries += 1
            if shows(result.trace) and (not evidence.assertion or result.fails_last_assertion_of(flow)):
                hits, pictured = hits + 1, result.trace if is_pictured else pictured
            else:
                miss = _ending(result)
                passed |= result.outcome in (Outcome.PASSED, Outcome.ASSERTION_FAILED)
    except (BadInput, Refused) as error:  # such as a flow over the size limit, which must not cost other findings
        return Runs(0, 1, None, str(error))
    return Runs(hits, tries, pictured, miss, passed)


def _ending(result: FlowResult) -> str:
    if result.command is None:
        return "it ran to its end" if result.outcome is Outcome.PASSED else f"{result.outcome}: {result.reason}"
    return f"{result.outcome} at line {result.command.line}: {result.reason}"
