"""The views that no oracle reads, because they change by themselves or because the user says so."""

import re
from collections.abc import Iterable
from functools import lru_cache

from droidsweep.gui.tree import Tree
from droidsweep.screens.names import Names

TIME = "‹time›"
SNACKBAR = "snackbar_text"
_LONGEST = 200
_UNIT = r"(?:ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|days?(?=\sago))\b"
_TIMES = re.compile(
    rf"""\d{{1,4}}:\d\d(?:[:.]\d+)*(?:\s?[ap]\.?m\b\.?)?
    | \b\d{{1,4}}([./-])\d\d?\1\d{{1,4}}\b
    | (?:\b\d+(?:[.,]\d+)?\s?(?:{_UNIT}|['"′″]+)\s?)+(?:\s?ago\b)?
    | \b(?:just\snow|(?:a\s)?few\sseconds(?:\sago)?|moments\sago|less\sthan\sa\sminute)\b""",
    re.IGNORECASE | re.VERBOSE,
)


class Mask:
    def __init__(self, volatile: Iterable[str] = (), names: Iterable[str] = (), *, snackbars: bool = False) -> None:
        """With `snackbars`, a snackbar's text is read."""
        self._snackbars = snackbars
        self.volatile = frozenset(volatile)  # results of `place`
        self._names = Names(names)

    def hides(self, activity: str, tree: Tree, position: int) -> bool:
        widget = tree[position]
        is_read = self._snackbars and widget.short_id == SNACKBAR
        if (widget.short_id.startswith("snackbar_") and not is_read) or (
            self._names and self._names.has_widget(widget)
        ):
            return True
        return bool(self.volatile) and place(activity, tree, position) in self.volatile


def place(activity: str, tree: Tree, position: int) -> str:
    """Names a view whatever it shows."""
    widget = tree[position]
    return f"{activity} {widget.short_class} {widget.short_id or '.'.join(map(str, tree.path(position)))}"


def times_in(text: str) -> list[str]:
    return [found[0] for found in _TIMES.finditer(text[:_LONGEST])]


@lru_cache(maxsize=50_000)
def timeless(text: str) -> str:
    """Two runs never take the same time, so times, dates and durations all read alike."""
    return _TIMES.sub(TIME, text[:_LONGEST]).strip()
