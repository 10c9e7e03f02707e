"""After something was deleted, the screen's other buttons are tapped again.

Departure: for APE they are visited, but they have then only ever met the data, and not its absence.
"""

from collections import Counter
from collections.abc import Callable
from random import Random

from droidsweep.ape import forms
from droidsweep.ape.screen import Screen, Subject
from droidsweep.gui.actions import Tap
from droidsweep.replay.options import Option

MAX_ROUNDS = 2  # after one widget that deletes, since its question may have been cancelled
MAX_TAPS = 5  # in a round


class Aftermath:
    def __init__(self, can: Callable[[Screen, Option], bool], rng: Random) -> None:
        self._can = can
        self._rng = rng
        self._rounds: Counter[Subject] = Counter()
        self.restart()

    def restart(self) -> None:
        self._has_deleted = False
        self._due: set[Subject] = set()

    def observe_tap(self, tapped: Subject) -> None:
        self._due.discard(tapped)
        if forms.destroys(tapped) and not self._has_deleted and self._rounds[tapped] < MAX_ROUNDS:
            self._rounds[tapped] += 1
            self._has_deleted = True

    def next(self, screen: Screen) -> Option | None:
        if screen.content.title:
            return None
        taps = {subject: option for option, subject in screen.content.subjects.items() if option.kind == Tap.kind}
        if self._has_deleted:
            plain = [subject for subject in taps if not forms.retreats(subject) and not forms.confirms(subject)]
            self._has_deleted, self._due = False, set(self._rng.sample(plain, min(len(plain), MAX_TAPS)))
        if due := [subject for subject in taps if subject in self._due and self._can(screen, taps[subject])]:
            self._due.remove(subject := self._rng.choice(due))  # now, as the session may refuse the tap
            return taps[subject]
        return None
