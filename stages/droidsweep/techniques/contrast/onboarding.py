"""Finds the way through an app's onboarding: screens that it starts on when wiped, and never shows again once passed.

None of the papers has this.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from droidsweep.base.heuristics import heuristic
from droidsweep.execute.executor import perform
from droidsweep.execute.scenario import Move
from droidsweep.execute.session import Session
from droidsweep.gui import actions as a
from droidsweep.screens.reader import Reader, Screen
from droidsweep.techniques.contrast.moves import follow, in_same_row
from droidsweep.techniques.contrast.run import Run

SKIP = heuristic("explore.skip-onboarding", "Begin traces with a known way through the onboarding.")

_ENDINGS = (a.Stop(), a.Kill(), a.PressKey("back"))  # after which a launch starts the app anew
_MOST_GUESSES = 3
_LONG_ABSENCE = 25  # steps


@dataclass
class Onboarding:
    """Both lists are empty if the app has none."""

    ways: list[tuple[Move, ...]] = field(default_factory=list)  # guesses, and last a way that a trace took
    homes: list[Screen] = field(default_factory=list)  # what the app starts on afterwards

    def go_through(self, session: Session, read: Reader) -> None:
        """From a wiped app. A way that does not lead through it is not tried again."""
        if self.ways:
            all(perform(session, move, in_same_row(read)) for move in self.ways[0])
            if not self.has_ended_on(read(session.current)):
                del self.ways[0]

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
    return Onboarding(list(dict.fromkeys(ways)), list(dict.fromkeys(homes)))


def find_onboarding(session: Session, runs: Sequence[Run], read: Reader) -> Onboarding:
    """If the runs do not show it, one more leaves the first screen as they did, and then starts the app anew."""
    if (found := onboarding_in(runs)).ways or not (moves := _restart_test(runs)):
        return found
    return onboarding_in([*runs, Run(follow(session, moves, read), read)])


def _restart_test(runs: Iterable[Run]) -> list[Move]:
    tests = []
    for run in runs if SKIP else ():
        last = max(index for index, screen in enumerate(run.screens) if screen.is_comparable(run.screens[0]))
        end = last + _LONG_ABSENCE
        # An intent may lead around the onboarding.
        if end < len(run) and not any(isinstance(s.action, a.SendIntent | a.OpenLink) for s in run.trace.steps[:end]):
            tests.append([*map(run.move, range(end)), Move(a.Stop()), Move(a.Launch())])
    return min(tests, key=len, default=[])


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
