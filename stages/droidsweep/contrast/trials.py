"""Runs variants of a test on the device, each once."""

from collections.abc import Callable, Sequence

from droidsweep.contrast.claims import Contrast
from droidsweep.contrast.moves import Move, follow
from droidsweep.contrast.run import Run
from droidsweep.contrast.screen import Reader
from droidsweep.gui.actions import Wait
from droidsweep.gui.trace import EndReason
from droidsweep.replay.session import Session

_MOVE_MS = 1000  # what a move is taken to last, where a wait stands in for it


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

    def is_a_matter_of_time(self, contrast: Contrast) -> bool:
        """Whether waiting as long does what the moves that matter do, as when a message goes by itself."""
        moves = contrast.deviant.moves
        wait = Move(Wait(_MOVE_MS * (len(contrast.matter) + 2)), Wait.kind)
        others = [move for index, move in enumerate(moves) if index not in contrast.matter]
        idle = self.run([*others[: contrast.matter[0]], wait, *others[contrast.matter[0] :]])
        return idle is None or contrast.claim.holds(contrast.usual.last, idle.last)
