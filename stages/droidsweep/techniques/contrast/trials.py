"""Runs variants of a test through the executor, and reads each as a `Run`."""

from collections.abc import Sequence
from dataclasses import replace

from droidsweep.execute.executor import Executor
from droidsweep.execute.scenario import Move, Scenario
from droidsweep.gui.actions import Launch, Relaunch, Stop, StopStart
from droidsweep.gui.trace import EndReason
from droidsweep.screens.reader import Reader
from droidsweep.techniques.contrast.claims import Contrast
from droidsweep.techniques.contrast.moves import in_same_row
from droidsweep.techniques.contrast.run import Run


class Trials:
    def __init__(self, executor: Executor, read: Reader) -> None:
        self._executor, self._read = executor, read

    def scenario(self, moves: Sequence[Move]) -> Scenario:
        return Scenario(moves, locate=in_same_row(self._read))

    def run(self, moves: Sequence[Move]) -> Run | None:
        """None if it could not be followed to its end, or the app failed."""
        trace = self._executor.run(self.scenario(moves))
        return Run(trace, self._read) if trace.end_reason is EndReason.DONE else None

    def after_restart(self, first: Sequence[Move], then: Sequence[Move]) -> Run:
        """It skips the moves that find no widget, such as those of an onboarding."""
        moves = [*first, Move(Stop()), Move(Launch()), *then]
        return Run(self._executor.run(replace(self.scenario(moves), if_missing="skip")), self._read)

    def instead(self, found: Contrast, move: Move) -> Contrast | None:
        """With that move in place of the moves that cause it."""
        first, moves = found.causes[0], found.deviant.moves
        others = [other for index, other in enumerate(moves) if index not in found.causes]
        run = self.run([*others[:first], move, *others[first:]])
        return None if run is None else Contrast(found.usual, run, (first,), found.claim)

    def with_plainest_trigger(self, found: Contrast) -> Contrast:
        """A bug that any return to the activity causes has many triggers. Switching apps stands for them all."""
        run = found.deviant
        if found.instead:
            return found
        start = run.screens[found.causes[0]].activity
        if not any(run.screens[i + 1].activity != start or run.moves[i].action == Relaunch() for i in found.causes):
            return found
        plain = self.instead(found, Move(StopStart(), event=StopStart.kind))
        is_alike = plain and (plain.deviant.last.page, plain.deviant.last.counts) == (run.last.page, run.last.counts)
        return plain if plain and is_alike else found
