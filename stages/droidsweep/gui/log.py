"""The app's log, and how much of it is kept."""

from collections.abc import Sequence
from typing import NamedTuple

STEP_CHARACTERS = 20_000
TRACE_CHARACTERS = 200_000


class LogEntry(NamedTuple):
    level: str  # V, D, I, W, E or F
    tag: str
    message: str


def newest(entries: Sequence[LogEntry], characters: int) -> tuple[LogEntry, ...]:
    """The last entries that fit. What came just before a crash matters most."""
    first = len(entries)
    while first and (characters := characters - size(entries[first - 1])) >= 0:
        first -= 1
    return tuple(entries[first:])


def size(entry: LogEntry) -> int:
    return 1 + len(entry.tag) + len(entry.message)
