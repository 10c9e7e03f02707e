"""Puts mutants in an order in which any first few are as varied as they can be. The paper runs them all."""

import heapq
import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from droidsweep.contrast.roles import Role
from droidsweep.contrast.run import Run
from droidsweep.genie.effects import Effects
from droidsweep.genie.loops import Loop, Search

_REACH = 8  # moves of the seed after the insertion, at most
_RESET = 15  # what a reset costs, in moves
_FAVOUR = 5  # for a seed that the user wrote
_FADING = 0.25  # what a pairing is worth when it comes again

Feature = tuple[str, ...]


class Planned(NamedTuple):
    seed: Run
    pivot: int
    loop: Loop
    stop: int  # the seed's last screen that is worth reaching


def ordered(seeds: Iterable[Run], favoured: Collection[str], search: Search, effects: Effects) -> Iterator[Planned]:
    """Greedily, by how many new pairings of a loop and an effect a mutant tries for each move that it costs."""
    candidates = [found for seed in seeds for found in _candidates(seed, search, effects)]
    tried: Counter[tuple[object, ...]] = Counter()

    def worth(number: int) -> float:
        planned, features, weight = candidates[number]
        events = planned.loop.events
        gain = sum(value * _FADING ** tried[events, feature] for feature, value in features.items())
        cost = _RESET + planned.stop + len(events)
        weight *= _FAVOUR if planned.seed.trace.id in favoured else 1
        return weight * gain / cost / math.sqrt(1 + tried[(events,)] / 4)

    queue = [(-worth(number), number) for number in range(len(candidates))]
    heapq.heapify(queue)
    while queue:
        _, number = heapq.heappop(queue)
        if queue and (now := -worth(number)) > queue[0][0]:
            heapq.heappush(queue, (now, number))
            continue
        planned, features, _ = candidates[number]
        tried.update([(planned.loop.events,), *((planned.loop.events, feature) for feature in features)])
        yield planned


def _candidates(seed: Run, search: Search, effects: Effects) -> Iterator[tuple[Planned, dict[Feature, float], float]]:
    for pivot in range(len(seed) + 1):
        held = _held(seed, pivot, effects)
        ahead = {
            i: found for i in range(pivot + 1, min(len(seed), pivot + _REACH) + 1) if (found := _new(seed, i, effects))
        }
        if not held and not ahead:
            continue
        stop = max((index for index, (_, value) in ahead.items() if value == 1), default=max(ahead, default=pivot))
        features = held | {
            feature: value / (1 + (index - pivot) / 4) for index, (feature, value) in ahead.items() if index <= stop
        }
        own = set(seed.events[:stop])
        for loop in search.at(seed, pivot):
            yield Planned(seed, pivot, loop, stop), features, _promise(loop, own)


def _held(seed: Run, pivot: int, effects: Effects) -> dict[Feature, float]:
    """What the seed has done to the pivot's page so far. A change of state counts apart from a new row."""
    screen, sights = seed.screens[pivot], seed.sights(pivot)
    found = effects.between(seed.screens[sights[0]], screen) if sights else ()
    kinds = sorted({(*fact.slot, fact.state, str(bool(old and new))) for old, new in found if (fact := new or old)})
    return {(screen.place, *kind): (1 if kind[2] else 0.7) / len(kinds) ** 0.5 for kind in kinds[:6]}


def _new(seed: Run, index: int, effects: Effects) -> tuple[Feature, float] | None:
    """What the move before that screen shows, and how much that is worth checking."""
    feature, sights = (seed.screens[index - 1].place, seed.events[index - 1]), seed.sights(index)
    if sights and effects.between(seed.screens[sights[-1]], seed.screens[index]):
        is_typing = seed.roles[index - 1] is Role.ENTER and seed.events[index - 1].startswith("set-text")
        return feature, 0.05 if is_typing else 0.2 if seed.sets_something([index - 1]) else 1
    return (feature, 0.15) if seed.came_from[index] is None and seed.screens[index].is_own else None


def _promise(loop: Loop, own: set[str]) -> float:
    """Bugs lie between moves that share code. Of a loop through the settings nothing can be said."""
    if loop.in_settings:
        return 0.02
    shared = sum(event in own for event in loop.events if not event.startswith("press-key"))
    if len(loop.moves) == 1 and loop.moves[0].event in ("stop-start", "relaunch"):
        shared = 2
    return (1 + min(shared, 3)) * (0.6 if loop.changes else 1)
