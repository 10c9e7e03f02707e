"""What a flow asks about the requests that the app has sent."""

from collections.abc import Sequence
from itertools import takewhile

from droidsweep.flows.commands import Sent
from droidsweep.gui.actions import BreakRequest, Wait
from droidsweep.gui.trace import Step
from droidsweep.http.parameters import parameters_of


def never_broken(steps: Sequence[Step]) -> str | None:
    """The route of a fault that met no request."""
    struck = {request.route for step in steps for request in step.after.requests if request.fault}
    routes = (step.action.request for step in steps if isinstance(step.action, BreakRequest))
    return next((route for route in routes if route not in struck), None)


def times_sent(steps: Sequence[Step], route: str) -> int:
    """Since a fault was last set."""
    since = takewhile(lambda step: not isinstance(step.action, BreakRequest), reversed(steps))
    return sum(request.route == route for step in since for request in step.after.requests)


def was_sent(steps: Sequence[Step], sent: Sent) -> bool:
    """By the last action, or in the waits after it."""
    last = max(seq for seq, step in enumerate(steps) if not isinstance(step.action, Wait))
    return any(
        sent.parameter in (None, *map("=".join, parameters_of(request)))
        for step in steps[last:]
        for request in step.after.requests
        if request.route == sent.route and not request.setup
    )
