"""The flow that the user is handed, and the runs of it that a verdict counts."""

from typing import NamedTuple

from droidsweep.appdoctor.moves import moves_of
from droidsweep.base.errors import BadInput
from droidsweep.gui.trace import Trace
from droidsweep.replay.flow import FlowResult, Outcome, export_flow, parse_flow, run_flow
from droidsweep.replay.guard import Refused
from droidsweep.replay.play import play
from droidsweep.replay.session import Session
from droidsweep.replay.symptom import Symptom


class Confirmation(NamedTuple):
    hits: int
    pictured: Trace | None  # showed the bug, and has a screenshot after every step
    miss: str  # how a run ended that did not show it


def write_flow(session: Session, trace: Trace, symptom: Symptom, title: str) -> str:
    assertion = symptom.assertion(trace)
    return export_flow(trace, session.app, title, env=session.env) + (f"{assertion}\n" if assertion else "")


def confirm(session: Session, text: str, best: Trace, symptom: Symptom, tries: int) -> Confirmation:
    """Runs the very text that is handed over, so that a fault of the export cannot pass for a verified bug."""
    asserts = bool(symptom.assertion(best))
    hits, pictured, miss = 0, None, ""
    usual = session.wants_screenshot
    for _ in range(tries):
        # An assertion waits before it fails, and those waits are not worth a picture each.
        session.wants_screenshot = usual if pictured or asserts else lambda _: True
        try:
            result = run_flow(session, parse_flow(text))
        except (BadInput, Refused) as error:  # such as a flow over the size limit, which must not cost other findings
            miss = str(error)
            break
        if symptom.shown_at(result.trace) is None or (asserts and result.outcome is not Outcome.ASSERTION_FAILED):
            miss = _ending(result)
            continue
        hits += 1
        pictured = pictured or (None if asserts else result.trace)
    if pictured is None:
        session.wants_screenshot = lambda _: True
        trace = play(session, moves_of(best))
        pictured = None if symptom.shown_at(trace) is None else trace
    session.wants_screenshot = usual
    return Confirmation(hits, pictured, miss)


def _ending(result: FlowResult) -> str:
    if result.command is None:
        return "it ran to its end" if result.outcome is Outcome.PASSED else f"{result.outcome}: {result.reason}"
    return f"{result.outcome} at line {result.command.line}: {result.reason}"
