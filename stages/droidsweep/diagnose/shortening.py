"""AppDoctor, section 6: makes a trace that shows a bug shorter and plainer. Every change is checked by a replay."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from droidsweep.diagnose.minimise import minimise
from droidsweep.execute import slicing
from droidsweep.execute.scenario import Move, moves_of
from droidsweep.gui import actions as a
from droidsweep.gui.trace import Step, Trace
from droidsweep.gui.tree import Tree
from droidsweep.screens import places

Attempt = Callable[[Sequence[Move]], Trace | None]  # what ran, up to the bug; None if it did not show

SHORT = 12  # steps; single removals are affordable up to here
_PLAIN_WORD, _PLAIN_NUMBER, _LONGEST_PLAIN = "Quokka", "7", 30


class _Stopped(Exception):
    pass


class Shortener:
    """`best` always shows the bug, so the work can stop anywhere and go on later."""

    def __init__(self, best: Trace, attempt: Attempt) -> None:
        self.best = best
        self.is_minimal = False  # no single step can be removed
        self.is_polished = False  # nor a detour, and no step has a plainer form
        self._attempt = attempt
        self._stop: Callable[[], bool] = lambda: False
        self._needed: set[tuple[a.Action, Tree | None]] = set()  # steps whose plainer forms lost the bug

    @property
    def moves(self) -> list[Move]:
        return moves_of(self.best)

    def shorten(self, stop: Callable[[], bool], may_polish: Callable[[], bool]) -> None:
        self._stop = stop
        with suppress(_Stopped):
            if not self.is_minimal:
                self._remove_loops()
            while not self.is_minimal or (not self.is_polished and may_polish()):
                if len(self.moves) <= SHORT:
                    self._simplify()
                self.is_minimal = self._remove_subsets(may_polish)
                self.is_polished = self.is_minimal and may_polish() and not self._simplify()

    def _adopt(self, moves: Sequence[Move]) -> bool:
        if self._stop():
            raise _Stopped
        if found := self._attempt(moves):
            self.is_minimal &= moves_of(found) == self.moves
            self.best = found
        return found is not None

    def _remove_loops(self) -> None:
        """Halves as subset removal does, but cuts only from a screen to the same screen, so the rest still fits."""
        size = len(self.moves) // 2
        while size > 1 and len(self.moves) > SHORT // 2:
            start = 0
            while start < len(self.moves) - 1:
                shapes = [places.shape(step.after) for step in self.best.steps[:-1]]
                ends = range(min(start + size, len(shapes) - 1), start + max(1, size // 3), -1)
                end = next((end for end in ends if shapes[end] == shapes[start]), None)
                if end is None or not self._adopt(self.moves[:start] + self.moves[end:]):
                    start = end or start + 1
            if len(self.moves) > SHORT:  # with less noise in the trace, a guess may hold that did not before
                paths = [list(map(Move.of, steps)) for steps in slicing.shortest_paths([self.best])]
                self._adopt(max(paths, key=self._promise, default=self.moves))
            size = min(size, len(self.moves)) // 2

    def _promise(self, guess: Sequence[Move]) -> int:
        """The longest guess that is still short is the likeliest to hold."""
        return len(guess) if len(guess) <= SHORT else -len(guess)

    def _remove_subsets(self, may_polish: Callable[[], bool]) -> bool:
        """Gives up, to be called again, once a replay has skipped steps or ended early: that did some of the work."""
        is_ahead = False

        def still_fails(moves: list[Move]) -> bool:
            nonlocal is_ahead
            shown = self._adopt(moves)
            is_ahead = shown and len(self.moves) < len(moves)
            return shown

        minimise(self.moves, still_fails, stop=lambda: is_ahead, may_polish=may_polish)
        return not is_ahead

    def _simplify(self) -> bool:
        """Returns whether a step became plainer."""
        before, index = self.moves, 0
        while index < len(moves := self.moves):
            step = self.best.steps[index + 1]
            if (step.action, step.before) not in self._needed:
                others = _plainer(step, is_near_end=index >= len(moves) - 2)
                plainer = ([*moves[:index], Move(other, step.fidelity), *moves[index + 1 :]] for other in others)
                if not any(map(self._adopt, plainer)):
                    self._needed.add((step.action, step.before))
            index += 1
        return self.moves != before


def _plainer(step: Step, *, is_near_end: bool) -> Iterator[a.Action]:
    """Forms that are easier to read, or that a person can do by hand and Maestro can run."""
    action, after = step.action, step.after.tree
    closed_a_dialog = step.before is not None and step.before.floating and after is not None and not after.floating
    match action:
        case a.Rotate() | a.Relaunch() | a.ProcessDeath() if closed_a_dialog and not is_near_end:
            yield a.PressKey("back")  # or the reproducer would rest on a second bug
        case a.SetText(text=text) | a.TypeText(text=text) if not _is_plain(text):
            yield replace(action, text=_PLAIN_NUMBER if text.isdigit() else _PLAIN_WORD)
        case a.DoubleTap(target) | a.Tap(target, hasty=True):
            yield a.Tap(target)
        case a.Relaunch() | a.ProcessDeath() | a.SetDarkMode() | a.SetFontScale():
            yield a.Rotate("landscape")
        case a.SetPermission(granted=False):
            yield a.ProcessDeath()


def _is_plain(text: str) -> bool:
    if text.isdigit():
        return len(text) < 10
    return len(text) <= _LONGEST_PLAIN and text.isascii() and not set(text) & set("\"'\\%<>{}[]\n")
