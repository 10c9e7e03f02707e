"""Runs variants of a test on the device, each once."""

from collections.abc import Callable, Sequence

from droidsweep.execute.session import Session
from droidsweep.gui.actions import Relaunch, StopStart
from droidsweep.gui.trace import EndReason
from droidsweep.screens.reader import Reader
from droidsweep.techniques.contrast.claims import Contrast
from droidsweep.techniques.contrast.moves import Move, follow
from droidsweep.techniques.contrast.run import Run


class Trials:
    def __init__(self, session: Session, read: Reader, is_over: Callable[[], bool]) -> None:
        self.session, self.read = session, read
        self.is_over = is_over  # whether shortening must stop
        self._done: dict[tuple[Move, ...], Run | None] = {}

    @property
    def count(self) -> int:
        return len(self._done)

    def run(self, moves: Sequence[Move]) -> Run | None:
        """None if it could not be followed to its end, or the app failed."""
        key = tuple(moves)
        if key not in self._done:
            trace = follow(self.session, moves, self.read)
            self._done[key] = Run(trace, self.read) if trace.end_reason is EndReason.DONE else None
        return self._done[key]

    def instead(self, found: Contrast, move: Move) -> Contrast | None:
        """With that move in place of the moves that matter."""
        first, moves = found.matter[0], found.deviant.moves
        others = [other for index, other in enumerate(moves) if index not in found.matter]
        run = self.run([*others[:first], move, *others[first:]])
        return None if run is None else Contrast(found.usual, run, (first,), found.claim)

    def with_plainest_trigger(self, found: Contrast) -> Contrast:
        """A bug that any return to the activity causes has many triggers. Switching apps stands for them all."""
        run = found.deviant
        start = run.screens[found.matter[0]].activity
        if not any(run.screens[i + 1].activity != start or run.moves[i].action == Relaunch() for i in found.matter):
            return found
        plain = self.instead(found, Move(StopStart(), StopStart.kind))
        return plain if plain and plain.deviant.last.counts == run.last.counts else found
