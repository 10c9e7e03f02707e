"""Runs mutants (3.4), and skips those that begin as one that could not be followed (4.2)."""

import dataclasses
from collections.abc import Sequence
from enum import StrEnum
from random import Random

from droidsweep.contrast.moves import Move, adapt, finish, perform
from droidsweep.contrast.run import Run
from droidsweep.contrast.screen import Reader
from droidsweep.genie.oracle import has_returned
from droidsweep.gui.actions import SetText
from droidsweep.gui.trace import EndReason, Trace
from droidsweep.replay.inputs import is_ours
from droidsweep.replay.session import Session


class Result(StrEnum):
    REPLAYED = "replayed"
    CUT_SHORT = "cut-short"  # a later move of the seed found no widget; what came before it is judged
    STRAYED = "strayed"  # the insertion did not return to the pivot
    UNREPLAYABLE = "unreplayable"
    PRUNED = "pruned"
    FAILED = "failed"  # the app did


class Executor:
    def __init__(self, session: Session, read: Reader, rng: Random) -> None:
        self._session, self._read, self._rng = session, read, rng
        self._dead_ends: set[tuple[object, ...]] = set()

    def run(self, seed: Run, pivot: int, insertion: Sequence[Move], stop: int) -> tuple[Result, Trace | None]:
        moves = [*seed.moves[:pivot], *insertion, *seed.moves[pivot:stop]]
        names = tuple((move.event, move.row) for move in moves)
        if any(names[:length] in self._dead_ends for length in range(1, len(names) + 1)):
            return Result.PRUNED, None
        session, inserted = self._session, range(pivot, pivot + len(insertion))
        spared = {move.row for move in seed.moves} - {""}
        result = Result.REPLAYED
        session.begin()
        for index, move in enumerate(moves):
            screen = self._read(session.current)
            found = adapt(move, screen, self._rng, spared) if index in inserted[1:] else move
            if found is None or not perform(session, _reworded(found) if index in inserted else found, self._read):
                result = Result.CUT_SHORT if index >= inserted.stop else Result.UNREPLAYABLE
            elif index == inserted[-1] and not has_returned(seed.screens[pivot], self._read(session.current)):
                result = Result.STRAYED
            if result is not Result.REPLAYED:
                self._dead_ends.add(names[: index + 1])
                break
        trace = finish(session, EndReason.DONE if result is Result.REPLAYED else EndReason.DIVERGED)
        return Result.FAILED if trace.failures else result, trace


def _reworded(move: Move) -> Move:
    """An inserted item must not have the name of one of the seed's."""
    if isinstance(move.action, SetText) and is_ours(text := move.action.text) and text.replace(" ", "").isalnum():
        return move._replace(action=dataclasses.replace(move.action, text=f"Other{text}"))
    return move
