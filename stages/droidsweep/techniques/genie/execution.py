"""Runs mutants (3.4), and skips those that begin as one that could not be followed (4.2)."""

import dataclasses
from collections.abc import Sequence
from enum import StrEnum
from itertools import takewhile
from random import Random
from typing import NamedTuple

from droidsweep.execute.executor import perform
from droidsweep.execute.scenario import Move
from droidsweep.execute.session import Session
from droidsweep.gui.actions import SetText, TypeText
from droidsweep.gui.trace import EndReason, Trace
from droidsweep.screens.reader import Reader, Screen
from droidsweep.screens.text import words
from droidsweep.techniques.contrast.moves import BACK, adapt, in_same_row
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.genie.loops import INTERRUPTIONS
from droidsweep.techniques.genie.oracle import has_returned

_MOST_BACKS = 3


class Result(StrEnum):
    REPLAYED = "replayed"
    REROUTED = "rerouted"  # replayed, but its insertion could not be followed to its end, and came back early
    CUT_SHORT = "cut-short"  # a later move of the seed found no widget; what came before it is judged
    STRAYED = "strayed"  # the insertion did not return to the pivot
    UNREPLAYABLE = "unreplayable"
    PRUNED = "pruned"
    FAILED = "failed"  # the app did


class Execution(NamedTuple):
    result: Result
    trace: Trace | None
    inserted: int = 0  # the moves that were really put in


class MutantRunner:
    def __init__(self, session: Session, read: Reader, rng: Random) -> None:
        self._session, self._read, self._rng = session, read, rng
        self._dead_ends: set[tuple[object, ...]] = set()

    def run(self, seed: Run, pivot: int, insertion: Sequence[Move], stop: int) -> Execution:
        names = tuple((move.event, move.row) for move in (*seed.moves[:pivot], *insertion))
        if any((pivot, names[:length]) in self._dead_ends for length in range(pivot + 1, len(names) + 1)):
            return Execution(Result.PRUNED, None)
        self._session.begin()
        done = self._do(seed.moves[:pivot])
        done += self._insert(seed, insertion) if done == pivot else 0
        if pivot <= done < len(names):  # a seed that once went astray may still be followed next time
            self._dead_ends.add((pivot, names[: done + 1]))
        if done <= pivot:
            return self._end(Result.UNREPLAYABLE)
        if not self._come_back(seed.screens[pivot]):
            return self._end(Result.STRAYED)
        inserted = len(self._session.steps) - 1 - pivot
        if self._do(seed.moves[pivot:stop]) < stop - pivot:
            return self._end(Result.CUT_SHORT, inserted)
        return self._end(Result.REPLAYED if done == len(names) else Result.REROUTED, inserted)

    def _do(self, moves: Sequence[Move]) -> int:
        """How many it could."""
        return sum(1 for _ in takewhile(lambda move: perform(self._session, move, in_same_row(self._read)), moves))

    def _insert(self, seed: Run, insertion: Sequence[Move]) -> int:
        spared = {move.row for move in seed.moves} - {""}
        for done, move in enumerate(insertion):
            found = adapt(move, self._read(self._session.current), self._rng, spared) if done else None
            if not self._do([_reworded(found or move, seed)]):
                return done
        return len(insertion)

    def _come_back(self, pivot: Screen) -> bool:
        """Departure: the model's way back is often wrong, so an insertion that ends on another page presses Back."""
        for _ in range(0 if self._session.steps[-1].action in INTERRUPTIONS else _MOST_BACKS):
            screen = self._read(self._session.current)
            if screen.is_comparable(pivot) or screen.page.window == "gone" or not self._do([BACK]):
                break
        return has_returned(pivot, self._read(self._session.current))

    def _end(self, result: Result, inserted: int = 0) -> Execution:
        is_whole = result in (Result.REPLAYED, Result.REROUTED)
        trace = self._session.finish(EndReason.DONE if is_whole else EndReason.DIVERGED)
        return Execution(Result.FAILED if trace.failures else result, trace, inserted)


def _reworded(move: Move, seed: Run) -> Move:
    """An inserted item must not have the name of one of the seed's."""
    taken = {words(other.action.text) for other in seed.moves if isinstance(other.action, SetText | TypeText)} - {""}
    action = move.action
    if (
        isinstance(action, SetText | TypeText)
        and words(action.text) in taken
        and action.text.replace(" ", "").isalnum()
    ):
        return move._replace(action=dataclasses.replace(action, text=f"Other{action.text}"))
    return move
