"""The flow that the user is handed, and the runs of it that a verdict counts."""

from typing import NamedTuple

from droidsweep.base.errors import BadInput
from droidsweep.execute.guard import Refused
from droidsweep.execute.oracle import Symptom
from droidsweep.execute.play import play
from droidsweep.execute.scenario import moves_of
from droidsweep.execute.session import Session
from droidsweep.flows import Flow, FlowResult, Outcome, export_flow, parse_flow, run_flow
from droidsweep.flows.assertions import impatient
from droidsweep.gui.trace import Observation, Trace


class Confirmation(NamedTuple):
    hits: int
    tries: int
    pictured: Trace | None  # showed the bug, and has a screenshot after every step
    miss: str  # how a run ended that did not show it
    passed: bool = False  # a run reached the last step, and did not show it


def write_flow(session: Session, trace: Trace, symptom: Symptom, title: str) -> str:
    assertion = symptom.assertion(trace)
    return export_flow(trace, session.app, title, env=session.env) + (f"{assertion}\n" if assertion else "")


def confirm(
    session: Session, text: str, best: Trace, symptom: Symptom, replays: int, *, hurried: bool = False
) -> Confirmation:
    """Runs the very text that is handed over, so that a fault of the export cannot pass for a verified bug.

    If `hurried`, a run that showed the bug is not repeated, and none is made just for pictures.
    """
    usual = session.wants_screenshot
    try:
        found = _run(session, parse_flow(text), symptom, replays, hurried, asserts=bool(symptom.assertion(best)))
    except (BadInput, Refused) as error:  # such as a flow over the size limit, which must not cost other findings
        found = Confirmation(0, 1, None, str(error))
    if found.pictured is None and not hurried:
        session.wants_screenshot = lambda _: True
        trace = play(session, moves_of(best))
        found = found._replace(pictured=None if symptom.shown_at(trace) is None else trace)
    session.wants_screenshot = usual
    return found


def _run(session: Session, flow: Flow, symptom: Symptom, replays: int, hurried: bool, *, asserts: bool) -> Confirmation:
    hits, tries, pictured, miss, passed = 0, 0, None, "", False
    while tries < replays:
        # An assertion waits for many seconds before it fails. One run is enough to show that waiting does not help.
        waits = asserts and not hits
        session.wants_screenshot = _never if pictured or waits else lambda _: True
        result = run_flow(session, impatient(flow) if asserts and not waits else flow)
        tries += 1
        if symptom.shown_at(result.trace) is None or (asserts and result.outcome is not Outcome.ASSERTION_FAILED):
            miss = _ending(result)
            passed |= result.outcome in (Outcome.PASSED, Outcome.ASSERTION_FAILED)
            continue
        hits += 1
        pictured = pictured or (None if waits else result.trace)
        if hurried:
            break
    return Confirmation(hits, tries, pictured, miss, passed)


def _never(_: Observation) -> bool:
    return False


def _ending(result: FlowResult) -> str:
    if result.command is None:
        return "it ran to its end" if result.outcome is Outcome.PASSED else f"{result.outcome}: {result.reason}"
    return f"{result.outcome} at line {result.command.line}: {result.reason}"
