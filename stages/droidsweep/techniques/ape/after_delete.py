"""After a delete, taps the screen's other buttons again: they were visited only while the data was there."""

from collections import Counter
from random import Random

from droidsweep.screens.options import Option
from droidsweep.screens.purpose import Purpose
from droidsweep.techniques.ape import heuristics
from droidsweep.techniques.ape.screen import OptionFilter, Screen, Subject

MAX_ROUNDS = 2  # for one delete button, since its confirmation may have been cancelled
MAX_TAPS = 5  # in a round


class AfterDelete:
    def __init__(self, is_safe: OptionFilter, rng: Random) -> None:
        self._is_safe = is_safe
        self._rng = rng
        self._rounds: Counter[Subject] = Counter()
        self.restart()

    def restart(self) -> None:
        self._has_deleted = False
        self._pending: set[Subject] = set()

    def observe_tap(self, tapped: Subject) -> None:
        self._pending.discard(tapped)
        is_delete = tapped.does(Purpose.DELETE) and not self._has_deleted
        if is_delete and self._rounds[tapped] < MAX_ROUNDS and heuristics.TAP_AFTER_DELETE:
            self._rounds[tapped] += 1
            self._has_deleted = True

    def next(self, screen: Screen) -> Option | None:
        if screen.is_popup:
            return None
        taps = {subject: option for option, subject in screen.taps.items()}
        if self._has_deleted:
            plain = [subject for subject in taps if not subject.does(Purpose.RETREAT | Purpose.CONFIRM)]
            self._has_deleted, self._pending = False, set(self._rng.sample(plain, min(len(plain), MAX_TAPS)))
        pending = [subject for subject in taps if subject in self._pending and self._is_safe(screen, taps[subject])]
        if not pending:
            return None
        self._pending.remove(subject := self._rng.choice(pending))  # here, since the session may refuse the tap
        return taps[subject]
