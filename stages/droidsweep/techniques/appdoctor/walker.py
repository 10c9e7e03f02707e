"""Figure 3: performs moves until the app fails, the budget is spent or the caller wants a clean start."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from droidsweep.execute.executor import perform
from droidsweep.execute.explore import MAX_FAILED_STARTS, bring_to_front
from droidsweep.execute.scenario import Move
from droidsweep.execute.session import Session
from droidsweep.gui.trace import EndReason, Step
from droidsweep.gui.tree import Tree


class _Over(Exception):
    """The open trace has ended."""


class Walker:
    def __init__(self, session: Session, observe: Callable[[Step], None] = lambda _: None) -> None:
        self.session = session
        self.is_open = False  # whether the app is up, with a screen to act on
        self._observe = observe
        self._failed_starts = 0

    @property
    def can_go_on(self) -> bool:
        return not self.session.meter.exhausted and self._failed_starts < MAX_FAILED_STARTS

    @property
    def tree(self) -> Tree:
        assert self.session.current.tree is not None
        return self.session.current.tree

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Its body is cut short when the trace ends under it."""
        with suppress(_Over):
            yield

    def restart(self) -> None:
        self.close(EndReason.RESTART)
        self._observe(self.session.begin())
        self.is_open = True
        self._failed_starts += 1
        if not bring_to_front(self.session, self._observe):
            self._end(EndReason.NEVER_STARTED)
        self._failed_starts = 0

    def do(self, move: Move) -> bool:
        """False, with nothing done, if its widget is missing or must be avoided."""
        if self.session.meter.exhausted:
            self._end(EndReason.BUDGET)
        if (step := perform(self.session, move)) is None:
            return False
        self._observe(step)
        if not bring_to_front(self.session, self._observe):
            self._end(EndReason.FAILURE if self.session.current.failures else EndReason.RESTART)
        return True

    def close(self, reason: EndReason) -> None:
        if self.is_open:
            self.is_open = False
            self.session.end(reason)

    def _end(self, reason: EndReason) -> None:
        self.close(reason)
        raise _Over
