"""Lets a policy drive a session until the budget is spent."""

from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from droidsweep.base.budget import Budget, Meter
from droidsweep.execute.guard import Refused
from droidsweep.execute.pace import Pace
from droidsweep.execute.session import Session
from droidsweep.gui.actions import BoundAction, Fidelity, Launch, PressKey
from droidsweep.gui.trace import EndReason, Observation, Step

MAX_FAILED_STARTS = 3
MAX_RETURNS = 3
_MOST_EXTRA_S = 10
MAX_IDLE = 30  # after so many fruitless turns the policy is stuck: Back is pressed for it, and then the app is reset


class Policy(Protocol):
    fidelity: Fidelity  # used for the actions that have that form; the others are faithful

    def observe(self, step: Step) -> None:
        """Sees every step, those that it did not choose too. A `Reset` opens a new trace."""
        ...

    def choose(self, observation: Observation) -> BoundAction | None:
        """The next action, or None for a clean start. The observation has a tree."""
        ...


def explore(session: Session, policy: Policy, opening: Callable[[], None] = lambda: None) -> bool:
    """Runs the policy, trace after trace, until the budget is spent. Returns whether the app ever showed a screen.

    `opening` may take the first steps of each trace.
    """
    started = False
    pace = Pace()
    failed_starts = 0
    while not (session.steps and session.meter.exhausted) and failed_starts < MAX_FAILED_STARTS:
        policy.observe(session.begin())
        if session.current.failures or not bring_to_front(session, policy.observe):
            failed_starts += 1
            session.end(EndReason.NEVER_STARTED)
        else:
            opened = len(session.steps)
            opening()
            for step in session.steps[opened:]:
                policy.observe(step)
            if not started:
                _extend_budget_after_slow_start(session.meter)
            started, failed_starts = True, 0
            session.end(_run_trace(session, policy, pace, lambda: session.meter.exhausted))
    return started


def wander(session: Session, policy: Policy, steps: int, *, until: Callable[[], bool] = lambda: False) -> None:
    """Lets the policy add that many steps to the open trace, or fewer."""
    last = len(session.steps) + steps
    _run_trace(session, policy, Pace(), lambda: len(session.steps) >= last or until())


def _extend_budget_after_slow_start(meter: Meter) -> None:
    """Leaves at least as much time for input as the first start took. Later waves get that much less."""
    if meter.is_timed and (least := min(meter.seconds, _MOST_EXTRA_S)) > meter.left:
        meter.budget = Budget(meter.seconds + least, "s")


def _run_trace(session: Session, policy: Policy, pace: Pace, is_over: Callable[[], bool]) -> EndReason:
    if not bring_to_front(session, policy.observe):
        return EndReason.FAILURE if session.current.failures else EndReason.RESTART
    pace.restart()
    idle = 0  # turns in a row that changed nothing, or were spent in another app's window
    while not is_over():
        before = session.current.tree
        assert before is not None
        # A budget in events must make the same steps on any machine.
        if idle > MAX_IDLE + MAX_RETURNS or (session.meter.is_timed and pace.is_slow):
            return EndReason.RESTART
        bound = BoundAction(PressKey("back")) if idle >= MAX_IDLE else policy.choose(session.current)
        if bound is None:
            return EndReason.RESTART
        has_form = (bound.action.kind, policy.fidelity) in session.device.profile.supported
        with suppress(Refused):
            bound = session.hints.applied(bound, before)
            policy.observe(step := session.perform(bound, policy.fidelity if has_form else Fidelity.FAITHFUL))
            pace.observe(step.duration_ms)
        if not bring_to_front(session, policy.observe):
            return EndReason.FAILURE if session.current.failures else EndReason.RESTART
        after = session.current.tree
        idle = idle + 1 if after == before or (after and after.foreign) else 0
    return EndReason.BUDGET


def bring_to_front(session: Session, observe: Callable[[Step], None]) -> bool:
    """Launches the app if it is not in front. False if it failed, or will not come back."""
    for _ in range(MAX_RETURNS):
        if session.current.failures or session.current.tree is not None:
            break
        observe(session.perform(BoundAction(Launch())))
    return session.current.tree is not None and not session.current.failures
