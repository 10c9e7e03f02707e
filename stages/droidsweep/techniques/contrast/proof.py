"""The two flows of a report, and the runs of those very texts that show that they tell right from wrong."""

from typing import NamedTuple

from droidsweep.base.errors import BadInput
from droidsweep.execute.guard import Refused
from droidsweep.execute.session import Session
from droidsweep.flows import Outcome, export_flow, parse_flow, run_flow
from droidsweep.flows.assertions import impatient
from droidsweep.techniques.contrast.claims import Contrast


class Proof(NamedTuple):
    flow: str  # fails at its last command
    usual_flow: str  # ends in the same assertion, and passes


def prove(session: Session, found: Contrast, replays: int) -> Proof | str:
    """Or why there is none."""
    if (assertion := found.assertion) is None:
        return "no assertion tells the two runs apart"
    titles = (found.deviant, found.title), (found.usual, f"Without the steps that cause this: {found.title}")
    proof = Proof(*(export_flow(r.trace, session.app, t, env=session.env) + f"{assertion}\n" for r, t in titles))
    try:
        if (usual := run_flow(session, parse_flow(proof.usual_flow))).outcome is not Outcome.PASSED:
            return f"its flow does not pass on the usual run: {usual.reason}"
        patient = parse_flow(proof.flow)
        for flow in [patient, *[impatient(patient)] * (replays - 1)]:  # one run shows that waiting does not help
            result = run_flow(session, flow)
            if result.outcome is not Outcome.ASSERTION_FAILED or result.command is not flow.commands[-1]:
                return f"its flow does not always fail at its assertion: {result.reason or 'it passed'}"
    except (BadInput, Refused) as error:
        return f"it cannot be written as a flow: {error}"
    return proof
