"""Puts mutants in an order in which any first few are as varied as they can be. The paper runs them all."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from itertools import pairwise
from typing import NamedTuple

from droidsweep.gui.actions import PressKey, Relaunch, SetText, StopStart
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.genie.effects import Effects
from droidsweep.techniques.genie.loops import Loop, Search

_RESET = 12  # what a reset costs, in moves
_FAVOUR = 5  # for a seed that the user wrote
_DECAY = 0.2  # scales a pairing's weight each time that it is repeated
_LEAST_KEPT = 40  # of the loops at one position


class Planned(NamedTuple):
    seed: Run
    pivot: int
    loop: Loop
    stop: int  # the seed's last screen that the mutant runs to


class _Check(NamedTuple):
    """An effect of the seed that a mutant puts to the test."""

    name: tuple[str, ...]
    weight: float
    events: frozenset[str]  # those that bring it about
    is_on_items: bool


def ordered(
    seeds: Collection[Run],
    favoured: Collection[str],
    search: Search,
    effects: Effects,
    most: int,
    first_pivot: Callable[[Run], int] = lambda _: 0,
) -> Iterator[Planned]:
    """Greedily, by how many new pairings of an inserted step and an effect a mutant tries, for what it costs.

    Only the `most` first will be run, so a position keeps no more loops than ten times its share of those.
    """
    kept = max(_LEAST_KEPT, 10 * most // max(1, sum(len(seed) + 1 for seed in seeds)))
    candidates = [
        found
        for seed in seeds
        for found in _candidates(seed, search, effects, seed.trace.id in favoured, first_pivot(seed), kept)
    ]
    tried: Counter[object] = Counter()

    def gain(number: int) -> float:
        planned, values = candidates[number]
        parts = _parts(planned.loop)
        gains = (
            value * sum(_DECAY ** tried.get((part, name), 0) for part in parts) / math.sqrt(1 + tried[name] / 2)
            for name, value in values.items()
        )
        return sum(gains) / len(parts) / math.sqrt(1 + min(tried[part] for part in parts) / 4)

    queue = [(-sum(values.values()), number) for number, (_, values) in enumerate(candidates)]
    heapq.heapify(queue)
    while queue and most:
        _, number = heapq.heappop(queue)
        if queue and (now := -gain(number)) > 0.9 * queue[0][0]:  # nearly the best will do
            heapq.heappush(queue, (now, number))
            continue
        planned, values = candidates[number]
        parts = _parts(planned.loop)
        tried.update([*parts, *values, *((part, name) for part in parts for name in values)])
        most -= 1
        yield planned


def _parts(loop: Loop) -> set[tuple[str, str]]:
    """Each event with the one before it: Back from a dialog is not Back from a page. Typing only makes a form full.

    The seed's own moves on another item, as in the paper's figure 1, count as a whole, both before and after them.
    """
    if loop.echoes:
        return {(loop.echoes, " ".join(loop.events))}
    events = [event.partition(" ")[0] if event.startswith(SetText.kind) else event for event in loop.events]
    return set(pairwise(["", *events]))


def _candidates(
    seed: Run, search: Search, effects: Effects, is_favoured: bool, first_pivot: int, kept: int
) -> Iterator[tuple[Planned, dict[tuple[str, ...], float]]]:
    shown = {index: check for index in range(1, len(seed) + 1) if (check := _effect_at(seed, index, effects))}
    for pivot in range(first_pivot, len(seed) + 1):
        ahead = {index: check for index, check in shown.items() if pivot < index}
        stop = max(ahead, default=pivot)
        checks = _effects_so_far(seed, pivot, effects)
        checks += [c._replace(weight=c.weight / (1 + (i - pivot) / 4)) for i, c in ahead.items()]
        found = []
        for loop in search.at(seed, pivot) if checks else ():
            scale = (_FAVOUR if is_favoured else 1) / (_RESET + stop + 3 * len(loop.moves))
            values = {check.name: scale * check.weight * _likelihood(loop, check) for check in checks}
            found.append((Planned(seed, pivot, loop, stop), values))
        yield from found if is_favoured else heapq.nlargest(kept, found, key=lambda each: sum(each[1].values()))


def _effects_so_far(seed: Run, pivot: int, effects: Effects) -> list[_Check]:
    """What the seed has done to the pivot's page so far. A change of state counts apart from a new row."""
    screen, sights = seed.screens[pivot], seed.sights(pivot)
    found = effects.between(seed.screens[sights[0]], screen) if sights else ()
    kinds = sorted({(*fact.slot, fact.state, str(bool(old and new))) for old, new in found if (fact := new or old)})
    events = frozenset(seed.events[sights[0] : pivot] if sights else ())
    weight = 0.2 if seed.sets_something(sights) else 1
    is_on_items = bool(sights) and seed.screens[sights[0]].data != screen.data
    weights = (weight * (1 if kind[2] else 0.7) / len(kinds) for kind in kinds)
    return [_Check((screen.place, *kind), each, events, is_on_items) for kind, each in zip(kinds, weights, strict=True)]


def _effect_at(seed: Run, index: int, effects: Effects) -> _Check | None:
    """What the move before that screen shows."""
    name, sights = (seed.screens[index - 1].place, seed.events[index - 1]), seed.sights(index)
    if sights and effects.between(seed.screens[sights[-1]], seed.screens[index]):
        is_typing = name[1].startswith(SetText.kind)
        weight = 0.05 if is_typing else 0.2 if seed.sets_something([index - 1]) else 1
        is_on_items = seed.screens[sights[-1]].data != seed.screens[index].data
        return _Check(
            name, weight * (1 if is_on_items else 0.6), frozenset(seed.events[sights[-1] : index]), is_on_items
        )
    is_opened = seed.came_from[index] is None and seed.screens[index].is_own
    return _Check(name, 0.15, frozenset(name[1:]), False) if is_opened else None


def _likelihood(loop: Loop, check: _Check) -> float:
    """Higher if the loop shares events, and so code, with the seed. Lowest where the oracle seldom judges it."""
    if isinstance(loop.moves[0].action, StopStart | Relaunch):
        return 1.2
    if loop.in_settings or not check.is_on_items:
        return 0.02
    shared = {event for event in loop.events if event in check.events and not event.startswith(PressKey.kind)}
    return (1 + min(len(loop.events if loop.echoes else shared), 3)) * (0.7 if loop.changes else 1)
