"""Runs stored actions again."""

from collections.abc import Sequence

from droidsweep.execute.guard import Refused
from droidsweep.execute.session import Session
from droidsweep.gui.actions import Action, Fidelity, Hold, Reset, Scroll, Target, WidgetAction
from droidsweep.gui.trace import EndReason, Trace
from droidsweep.gui.tree import Flag
from droidsweep.screens.bind import bind

_MOST_SCROLLS = 12


def play(
    session: Session, steps: Sequence[tuple[Action, Fidelity]], *, skip_unbound: bool = False, scroll: bool = False
) -> Trace:
    """Resets the app and performs each step, until one fails or finds no widget.

    With `skip_unbound`, a step that finds no widget is left out, and the trace holds what really ran. With `scroll`,
    its widget is first looked for further down. A `Reset` among the steps is ignored, so those of a trace can be given
    as they are.
    """
    session.begin([action.site for action, _ in steps if isinstance(action, Hold)])
    for action, fidelity in steps:
        if session.current.failures:
            break
        if isinstance(action, Reset):
            continue
        is_done = _perform(session, action, fidelity) or (
            scroll and _scroll_to(session, action) and _perform(session, action, fidelity)
        )
        if not is_done and not skip_unbound:
            return session.end(EndReason.DIVERGED)
    return session.end(EndReason.FAILURE if session.current.failures else EndReason.DONE)


def _scroll_to(session: Session, action: Action) -> bool:
    """Scrolls the screen's largest list until the widget shows. Rows change places, so only a name counts."""
    is_named = isinstance(action, WidgetAction) and (action.target.label or action.target.resource_id)
    for _ in range(_MOST_SCROLLS if is_named else 0):
        if not (tree := session.current.tree):
            break
        lists = [p for p, widget in enumerate(tree) if widget.has(Flag.SCROLLABLE) and not widget.has(Flag.HORIZONTAL)]
        if not lists:
            break
        largest = max(lists, key=lambda position: tree[position].bottom - tree[position].top)
        if not _perform(session, Scroll(Target.of(tree, largest), "down"), Fidelity.FAITHFUL):
            break
        if session.current.tree == tree or session.current.failures:
            break
        if (binding := bind(action, session.current.tree)) and binding.rule in ("", "label"):
            return True
    return False


def _perform(session: Session, action: Action, fidelity: Fidelity) -> bool:
    """An avoided widget is as good as missing."""
    if (binding := bind(action, session.current.tree)) is None:
        return False
    try:
        session.perform(binding.bound, fidelity)
    except Refused:
        return False
    return True
