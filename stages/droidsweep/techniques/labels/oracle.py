"""A widget that takes taps needs a text or a content description, or a screen reader announces it as unlabelled."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from droidsweep.execute.oracle import Evidence
from droidsweep.flows.naming import pattern
from droidsweep.flows.writing import command
from droidsweep.gui.trace import Trace
from droidsweep.gui.tree import Flag, Tree
from droidsweep.gui.wording import short_name

_EXPLANATION = "It takes taps, and has neither a text nor a content description for a screen reader to say."


@dataclass(frozen=True)
class LabelOracle:
    widget_id: str

    def check(self, trace: Trace) -> Evidence | None:
        for seq, widget_id, position in unlabelled(trace):
            if widget_id == self.widget_id:
                title = (
                    f"The tap target #{widget_id} in {short_name(trace.steps[seq].after.activity or '')} has no label"
                )
                # With the first assertion, a widget that is gone does not count as one that has no label.
                selectors = {"id": pattern(widget_id)}, {"id": pattern(widget_id), "text": ".+"}
                assertion = "\n".join(command("assertVisible", selector) for selector in selectors)
                return Evidence(
                    trace.until(seq), title, "accessibility", "minor", _EXPLANATION, None, assertion, position
                )
        return None


def unlabelled(trace: Trace) -> Iterator[tuple[int, str, int]]:
    """Each step that shows such a widget, with the widget's id and position."""
    for seq, step in enumerate(trace.steps):
        if (tree := step.after.tree) and not tree.foreign:
            yield from ((seq, widget_id, position) for widget_id, position in _unlabelled_in(tree).items())


@lru_cache(maxsize=1024)
def _unlabelled_in(tree: Tree) -> dict[str, int]:
    """Only widgets that a flow can name, by an id that no labelled one shares.

    A field or a check box takes its name from the label beside it, and a container from what is in it.
    """
    labelled = {widget.short_id for widget in tree if widget.text or widget.description or widget.hint}
    found: dict[str, int] = {}
    for position, widget in enumerate(tree):
        is_target = widget.has(Flag.CLICKABLE) and not widget.has(Flag.EDITABLE | Flag.CHECKABLE | Flag.SCROLLABLE)
        is_picture = widget.cls.endswith(("Button", "ImageView")) and not tree.children[position]
        if is_target and is_picture and widget.short_id and widget.short_id not in labelled:
            found.setdefault(widget.short_id, position)
    return found
