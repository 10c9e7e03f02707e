"""Genie's exploration (3.2): events that were seldom done, and that led to many others, come first."""

from collections import Counter, defaultdict
from random import Random

from droidsweep.execute.explore import MAX_FAILED_STARTS
from droidsweep.gui import actions as a
from droidsweep.gui.trace import EndReason
from droidsweep.screens.purpose import Purpose
from droidsweep.screens.reader import Screen
from droidsweep.techniques.contrast.survey import state_of
from droidsweep.techniques.contrast.walker import Walker

_FIRST_WEIGHT = 100.0
_SATURATED = 100  # moves with no new state, after which it acts at random
_RANDOM_MOVES = 20
_TYPE_SHARES = {a.Tap.kind: 60, a.LongTap.kind: 35}  # the rest share 5
_SWAPS = 0.6  # how often a refusal is swapped for consent
_LONGEST_TRACE = 60  # Departure: the paper makes one long trace. Odin's model needs many that start alike.

Event = tuple[str, str]  # a place, and what is done there


class Weights:
    """Formula 1. Departure: a weight is renewed when its event is done or offered, and not in every round."""

    def __init__(self) -> None:
        self._weights: defaultdict[Event, float] = defaultdict(lambda: _FIRST_WEIGHT)
        self._times: Counter[Event] = Counter()
        self._revealed: defaultdict[Event, set[Event]] = defaultdict(set)

    def did(self, before: Screen, name: str, after: Screen) -> None:
        event = before.place, name
        self._times[event] += 1
        if after.place != before.place:
            self._revealed[event].update((after.place, other) for other in after.options)
        self._weights[event] = self.of(event)

    def of(self, event: Event) -> float:
        revealed = sum(self._weights[other] for other in sorted(self._revealed[event]) if not self._times[other])
        return (self._weights[event] + revealed) / (self._times[event] + 1) ** 2

    def heaviest(self, screen: Screen, names: list[str], rng: Random) -> str:
        return max(names, key=lambda name: (self.of((screen.place, name)), rng.random()))


def step(walker: Walker, weights: Weights, *, at_random: bool = False) -> bool:
    """One event, with the motifs of 4.1: consent is likelier than refusal, and a form is filled before it is sent."""
    screen, rng, names = walker.screen, walker.rng, walker.events()
    if not names:
        return False
    if at_random:
        kinds = [name.partition(" ")[0] for name in names]
        name = rng.choices(names, [_TYPE_SHARES.get(kind, 5) / kinds.count(kind) for kind in kinds])[0]
    else:
        name = weights.heaviest(screen, names, rng)
    purposes = {tap: screen.purpose(_position(screen, tap)) for tap in names if tap.startswith(a.Tap.kind)}
    submits = [tap for tap, purpose in purposes.items() if purpose & Purpose.SUBMIT]
    if submits and purposes.get(name, 0) & Purpose.DISMISS and rng.random() < _SWAPS:
        weights.did(screen, name, screen)
        name = rng.choice(submits)
    elif submits and rng.random() < _SWAPS / 2:
        name = rng.choice(submits)
    if name.startswith(a.Tap.kind) and rng.random() < (0.8 if name in submits else 0.3):
        walker.fill()
    is_done = walker.do(name)
    weights.did(screen, name, walker.screen)
    return is_done


def _position(screen: Screen, name: str) -> int | None:
    return screen.options[name][0].position


def explore(walker: Walker) -> None:
    """Until the budget is spent."""
    session, weights = walker.session, Weights()
    seen: set[str] = set()
    stale = failed_starts = 0
    while not session.meter.exhausted and failed_starts < MAX_FAILED_STARTS:
        walker.begin()
        if not walker.is_alive():
            failed_starts += 1
            session.end(EndReason.NEVER_STARTED)
            continue
        failed_starts = 0
        for _ in range(_LONGEST_TRACE):
            if walker.length >= _LONGEST_TRACE or session.meter.exhausted or not walker.is_alive():
                break
            state = state_of(walker.screen)
            stale = (stale + 1) % (_SATURATED + _RANDOM_MOVES) if state in seen else 0
            seen.add(state)
            step(walker, weights, at_random=stale >= _SATURATED)
        session.end(EndReason.FAILURE if session.current.failures else EndReason.RESTART)
