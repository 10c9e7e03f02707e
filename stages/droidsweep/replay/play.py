"""Runs stored actions again."""

from collections.abc import Sequence

from droidsweep.gui.actions import Action, Fidelity, Hold, Reset
from droidsweep.gui.trace import EndReason, Trace
from droidsweep.replay.bind import bind
from droidsweep.replay.guard import Refused
from droidsweep.replay.session import Session


def play(session: Session, steps: Sequence[tuple[Action, Fidelity]], *, skip_unbound: bool = False) -> Trace:
    """Resets the app and performs each step, until one fails or finds no widget.

    With `skip_unbound`, a step that finds no widget is left out, and the trace holds what really ran. A `Reset` among
    the steps is ignored, so those of a trace can be given as they are.
    """
    session.begin([action.site for action, _ in steps if isinstance(action, Hold)])
    for action, fidelity in steps:
        if session.current.failures:
            break
        if isinstance(action, Reset):
            continue
        if not _perform(session, action, fidelity) and not skip_unbound:
            return session.end(EndReason.DIVERGED)
    return session.end(EndReason.FAILURE if session.current.failures else EndReason.DONE)


def _perform(session: Session, action: Action, fidelity: Fidelity) -> bool:
    """An avoided widget is as good as missing."""
    if (binding := bind(action, session.current.tree)) is None:
        return False
    try:
        session.perform(binding.bound, fidelity)
    except Refused:
        return False
    return True
