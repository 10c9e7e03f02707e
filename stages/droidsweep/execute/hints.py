"""AppDoctor 7.6: a file of `widget: pattern` lines says what to enter where."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from droidsweep.base.errors import BadInput
from droidsweep.base.text import read_text
from droidsweep.gui import actions as a
from droidsweep.gui.actions import BoundAction
from droidsweep.gui.tree import Tree
from droidsweep.screens.inputs import Style, field_label, style_of
from droidsweep.screens.names import Names

MAX_BYTES = 1 << 18

# The name ends at the first colon that has a space after it, else at the first colon that is no part of a full id.
_SPACED, _TIGHT = re.compile(r"([^:：].*?)[:：](\s.*|)"), re.compile(r"((?:[\w.]+:id/)?[^:：]+)[:：](.*)")
_RANGE = re.compile(r"\{(-?\d{1,18})\.\.(-?\d{1,18})\}")
_AMOUNTS: dict[type[a.Action], str] = {a.SetNumber: "steps", a.SelectItem: "index", a.MoveSeekBar: "percent"}


class Hint:
    def __init__(self, name: str, pattern: str) -> None:
        self.name, self.pattern = name, pattern
        self._names = Names(name + ending for ending in ("", ":", " :"))

    def fits(self, tree: Tree, position: int) -> bool:
        """Whether the hint names the widget, or the label in front of it, which may end in a colon."""
        labelled = tree[position]._replace(description=field_label(tree, position))
        return self._names.has_widget(tree[position]) or self._names.has_widget(labelled)


class Hints:
    def __init__(self, rules: Sequence[Hint] = ()) -> None:
        self._rules = rules
        self._rng = Random(0)

    def applied(self, bound: BoundAction, tree: Tree) -> BoundAction:
        """Puts a hint's value into the action, in place of valid text. Empty, huge and malformed text stays."""
        action, position = bound.action, bound.position
        is_valid_text = isinstance(action, a.SetText) and style_of(action.text) is Style.VALID
        if not self._rules or position is None or not (is_valid_text or type(action) in _AMOUNTS):
            return bound
        patterns = [hint.pattern for hint in self._rules if hint.fits(tree, position)]
        if not patterns:
            return bound
        value = _RANGE.sub(self._drawn, self._rng.choice(patterns))
        if isinstance(action, a.SetText):
            return replace(bound, action=replace(action, text=value))
        if not re.fullmatch(r"-?\d{1,9}", value):
            return bound
        amount = min(100, max(0, int(value))) if isinstance(action, a.MoveSeekBar) else int(value)
        return replace(bound, action=replace(action, **{_AMOUNTS[type(action)]: amount}))

    def _drawn(self, found: re.Match[str]) -> str:
        low, high = sorted((int(found[1]), int(found[2])))
        return str(self._rng.randint(low, high)).zfill(len(found[1]) if found[1].startswith("0") else 0)


def read_hints(path: Path) -> Iterator[Hint]:
    """Reads a hints file. Its `${NAME}` variables are left as written."""
    for number, line in enumerate(read_text(path, what="hints file", max_bytes=MAX_BYTES).split("\n"), 1):
        if not (line := line.strip()) or line.startswith("#"):
            continue
        rule = _SPACED.fullmatch(line) or _TIGHT.fullmatch(line)
        if not rule or "\0" in line:
            raise BadInput(
                f"{path}:{number}: this is no hint; write `widget: text`, with the field's id, hint or label"
            )
        yield Hint(rule[1].rstrip(":：").strip(), rule[2].strip())
