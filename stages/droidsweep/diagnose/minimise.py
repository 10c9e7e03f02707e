"""Shortens a sequence while a predicate holds. It knows nothing of devices: AppDoctor's subset removal (section 6)."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Generic, TypeVar

T = TypeVar("T")
_SHORT = 12  # up to this length, every run of neighbours is tried


def minimise(
    items: Sequence[T],
    still_fails: Callable[[list[T]], bool],
    *,
    stop: Callable[[], bool] = lambda: False,
    may_polish: Callable[[], bool] = lambda: True,
) -> list[T]:
    """A subsequence that still fails, and from which no single item can be removed.

    `items` is taken to fail, and no candidate is asked about twice. Once `stop()` is true, the shortest so far is
    returned. Items that can only go together are looked for last, and only while `may_polish()`.
    """
    search = _Search(items, still_fails, stop)
    with suppress(_Stopped):
        search.run(may_polish)
    return search.best


class _Stopped(Exception):
    pass


class _Search(Generic[T]):
    def __init__(self, items: Sequence[T], still_fails: Callable[[list[T]], bool], stop: Callable[[], bool]) -> None:
        self._distinct: list[T] = []
        self._kept = tuple(map(self._number, items))  # equal items share a number, so equal candidates are one
        self._passing: set[tuple[int, ...]] = set()
        self._still_fails = still_fails
        self._stop = stop

    @property
    def best(self) -> list[T]:
        return [self._distinct[number] for number in self._kept]

    def run(self, may_polish: Callable[[], bool]) -> None:
        # A failure's cause is mostly near it, and short candidates are the cheapest to try.
        length = 0
        while length < len(self._kept) and not self._adopt(self._kept[len(self._kept) - length :]):
            length = max(1, length * 2)
        size = len(self._kept) // 2
        while size > 1:
            self._remove_runs(size, stride=size)
            size = min(size, len(self._kept)) // 2
        while self._remove_runs(1, stride=1) or self._remove_detour(may_polish):
            pass

    def _remove_detour(self, may_polish: Callable[[], bool]) -> bool:
        """Going to a screen and coming back can only be removed together, and chunks seldom line up with that."""
        longest = len(self._kept) - 1 if len(self._kept) <= _SHORT else 3
        return any(self._remove_runs(size, stride=1) for size in range(2, longest + 1) if may_polish())

    def _remove_runs(self, size: int, stride: int) -> bool:
        before, start = len(self._kept), 0
        # Runs spare the last item, which nearly always sets the failure off; it is tried alone.
        while start + size <= len(self._kept) - (size > 1):
            if not self._adopt(self._kept[:start] + self._kept[start + size :]):
                start += stride
        return len(self._kept) < before

    def _adopt(self, candidate: tuple[int, ...]) -> bool:
        if candidate in self._passing:
            return False
        if self._stop():
            raise _Stopped
        if self._still_fails([self._distinct[number] for number in candidate]):
            self._kept = candidate
            return True
        self._passing.add(candidate)
        return False

    def _number(self, item: T) -> int:
        if item not in self._distinct:
            self._distinct.append(item)
        return self._distinct.index(item)
