"""Finds a flawed text in a run, unless the run itself has typed it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from droidsweep.execute.oracle import Evidence
from droidsweep.flows.naming import pattern
from droidsweep.flows.variables import literal
from droidsweep.flows.writing import command
from droidsweep.gui import actions as a
from droidsweep.gui.trace import Trace
from droidsweep.gui.tree import Tree
from droidsweep.gui.wording import quoted, short_name
from droidsweep.techniques.texts.flaws import FLAWS, flaws_in


@dataclass(frozen=True)
class TextOracle:
    flaw: str
    activity: str
    widget_id: str

    def check(self, trace: Trace) -> Evidence | None:
        for oracle, seq, position in flawed(trace):
            if oracle == self and (tree := trace.steps[seq].after.tree):
                title = f"{short_name(self.activity)} shows {FLAWS[self.flaw].what}"
                assertion = command("assertNotVisible", literal(pattern(tree[position].text), {}))
                said = f"It reads {quoted(tree[position].text)}."
                return Evidence(trace.until(seq), title, "functional", "minor", said, None, assertion, position)
        return None


def flawed(trace: Trace) -> Iterator[tuple[TextOracle, int, int]]:
    """Each sighting, with its step and the widget's position."""
    typed = ""
    for seq, step in enumerate(trace.steps):
        typed += step.action.text if isinstance(step.action, a.SetText | a.TypeText) else ""
        if (tree := step.after.tree) and not tree.foreign:
            for flaw, part, position in _flawed_in(tree):
                if part not in typed:
                    yield TextOracle(flaw, step.after.activity or "", tree[position].resource_id), seq, position


@lru_cache(maxsize=1024)
def _flawed_in(tree: Tree) -> list[tuple[str, str, int]]:
    """One of the app's own strings says what its author meant, but for a placeholder."""
    found = ((flaw, part[0], at) for at, widget in enumerate(tree) for flaw, part in flaws_in(widget.text))
    return [(flaw, part, at) for flaw, part, at in found if flaw == "placeholder" or tree[at].text not in tree.names]
