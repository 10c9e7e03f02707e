"""Tells when a phone's keyboard would be open. Under Maestro it covers widgets and takes Back; ours does neither."""

import re
from collections.abc import Sequence

from droidsweep.gui import actions as a
from droidsweep.gui.lookup import contains, focused_field
from droidsweep.gui.trace import Step
from droidsweep.gui.tree import Flag

TYPING = (a.SetText, a.TypeText, a.EraseText)
_LEAVE_IT = (a.WidgetAction, a.TapPoint, a.Swipe, a.Wait, a.PressKey)


def typed_by_maestro(text: str) -> str:
    """What Maestro would type of the text: in ASCII text it drops newlines and other control characters."""
    return re.sub(r"[^ -~]", "", text) if text.isascii() else text


def is_up(steps: Sequence[Step]) -> bool:
    """Whether the keyboard is open: after typing or a tap on a field, while a field of that window has the focus."""
    for index in range(len(steps) - 1, 0, -1):
        step, before = steps[index], steps[index - 1].after
        tree, field = step.after.tree, focused_field(step.after.tree)
        if tree is None or before.tree is None or field is None:
            return False
        if (step.after.activity, tree.floating) != (before.activity, before.tree.floating):
            return False
        if isinstance(step.action, TYPING) or taps_a_field(step):
            return True
        if step.action == a.PressKey("enter"):  # Done closes it; Next and a new line do not
            was = focused_field(before.tree)
            return was != field or tree[field].text.count("\n") > before.tree[field].text.count("\n")
        if step.action == a.PressKey("back") or not isinstance(step.action, _LEAVE_IT):
            return False
    return False


def taps_a_field(step: Step) -> bool:
    if isinstance(step.action, a.TapPoint):
        x, y = step.action.x, step.action.y
    elif isinstance(step.action, a.Tap | a.DoubleTap | a.LongTap) and step.before and step.position is not None:
        x, y = step.before[step.position].center
    else:
        return False
    return any(w.has(Flag.EDITABLE) and contains(w, x, y) for w in step.before or ())
