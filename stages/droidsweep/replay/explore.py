"""Lets a policy drive a session until the budget is spent."""

from typing import Protocol

from droidsweep.gui.actions import BoundAction, Fidelity, Launch
from droidsweep.gui.trace import EndReason, Observation, Step
from droidsweep.replay.session import Session

MAX_FAILED_STARTS = 3
MAX_RETURNS = 3


class Policy(Protocol):
    fidelity: Fidelity  # used for the actions that have that form; the others are faithful

    def observe(self, step: Step) -> None:
        """Sees every step, those that it did not choose too. A `Reset` opens a new trace."""
        ...

    def choose(self, observation: Observation) -> BoundAction | None:
        """The next action, or None for a clean start. The observation has a tree."""
        ...


def explore(session: Session, policy: Policy) -> bool:
    """Returns whether the app ever showed a screen."""
    started = False
    failed_starts = 0
    while not session.meter.exhausted and failed_starts < MAX_FAILED_STARTS:
        policy.observe(session.begin())
        if session.current.failures or not _bring_to_front(session, policy):
            failed_starts += 1
            session.end(EndReason.NEVER_STARTED)
        else:
            started, failed_starts = True, 0
            session.end(_live(session, policy))
    return started


def _live(session: Session, policy: Policy) -> EndReason:
    while not session.meter.exhausted:
        if (bound := policy.choose(session.current)) is None:
            return EndReason.RESTART
        has_form = (bound.action.kind, policy.fidelity) in session.device.profile.supported
        policy.observe(session.perform(bound, policy.fidelity if has_form else Fidelity.FAITHFUL))
        if not _bring_to_front(session, policy):
            return EndReason.FAILURE if session.current.failures else EndReason.RESTART
    return EndReason.BUDGET


def _bring_to_front(session: Session, policy: Policy) -> bool:
    """False if the app failed, or will not come back."""
    for _ in range(MAX_RETURNS):
        if session.current.failures or session.current.tree is not None:
            break
        policy.observe(session.perform(BoundAction(Launch())))
    return session.current.tree is not None and not session.current.failures
