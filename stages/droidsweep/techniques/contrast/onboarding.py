"""Finds the way through an app's onboarding: screens that it starts on when wiped, and never shows again once passed.

Neither Genie's paper nor Odin's has this; their authors wrote a script for each app.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from droidsweep.base.heuristics import heuristic
from droidsweep.execute.scenario import Move
from droidsweep.gui import actions as a
from droidsweep.screens.reader import Screen
from droidsweep.techniques.contrast.run import Run

SKIP = heuristic("contrast.skip-onboarding", "Begin Genie's and Odin's walks with a known way through the onboarding.")

_ENDINGS = (a.Stop(), a.Kill(), a.PressKey("back"))  # after which a launch starts the app anew
_MOST_GUESSES = 3


class Onboarding(NamedTuple):
    ways: tuple[
        tuple[Move, ...], ...
    ] = ()  # guesses, and last a way that a trace took. Empty if there is no onboarding
    homes: tuple[Screen, ...] = ()  # what it starts on afterwards

    def has_ended_on(self, screen: Screen) -> bool:
        return any(home.is_comparable(screen) for home in self.homes)

    def end_in(self, run: Run) -> int:
        """The index of its first screen after the onboarding; 0 if it has none."""
        return next((index for index, screen in enumerate(run.screens) if self.has_ended_on(screen)), 0)


def onboarding_in(runs: Iterable[Run]) -> Onboarding:
    homes, taken, guessed = [], [], []
    for run in runs if SKIP else ():
        first = run.screens[0]
        restart = next((index for index in _restarts(run) if not run.screens[index].is_comparable(first)), None)
        if restart is None or not first.is_own:
            continue
        if any(screen.is_comparable(first) for screen in run.screens[restart:]):
            return Onboarding()
        end = min(run.sights(restart), default=restart)
        homes.append(run.screens[restart])
        taken.append(tuple(map(run.move, range(end))))
        guessed.append(_without_detours(run, end))
    ways = [*sorted(guessed, key=len)[:_MOST_GUESSES], *sorted(taken, key=len)[:1]]
    return Onboarding(tuple(dict.fromkeys(ways)), tuple(dict.fromkeys(homes)))


def _restarts(run: Run) -> Iterator[int]:
    steps = run.trace.steps
    for index in range(2, len(steps)):
        has_ended = steps[index - 1].action in _ENDINGS and steps[index - 1].after.tree is None
        if has_ended and isinstance(steps[index].action, a.Launch) and run.screens[index].is_own:
            yield index


def _without_detours(run: Run, end: int) -> tuple[Move, ...]:
    """From each screen it goes on from the last time that the run saw the very same."""
    last_seen = {run.screens[index].tree: index for index in range(end)}
    moves, index = [], 0
    while index < end:
        index = last_seen[run.screens[index].tree]
        moves.append(run.move(index))
        index += 1
    return tuple(moves)
