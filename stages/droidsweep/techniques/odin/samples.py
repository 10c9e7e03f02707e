"""Sorts the behaviours of many traces by state and event."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from droidsweep.techniques.contrast.roles import Role
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.odin.behaviours import Behaviour, moves_to_judge, outcome_of
from droidsweep.techniques.odin.model import Model, word_of

MOST_INPUTS = 200


class Group(NamedTuple):
    activity: str
    place: str
    state: str | None  # None: all states of the place together
    event: str


class Samples:
    """Keeps at most `MOST_INPUTS` behaviours of a group, chosen at random, each with a history of its own.

    Departure: a state of the model seldom has enough, so the states of one page are also judged together.
    """

    def __init__(self, model: Model, rng: Random) -> None:
        self._model, self._rng = model, rng
        self._kept: defaultdict[Group, list[Behaviour]] = defaultdict(list)
        self._seen: Counter[Group] = Counter()
        self._histories: set[int] = set()

    def add(self, run: Run) -> None:
        states, judged = self._model.states_of(word_of(run)), set(moves_to_judge(run))
        history = changes = 0
        for index in range(max(judged, default=-1) + 1):
            history = hash((history, run.events[index], run.position(index)))
            if index in judged and history not in self._histories:
                self._histories.add(history)
                behaviour = Behaviour(outcome_of(run, index), run.trace.id, index, changes)
                screen = run.screens[index]
                for state in dict.fromkeys((None, states[index])):
                    self._keep(Group(screen.activity, screen.place, state, run.events[index]), behaviour)
            changes += run.roles[index] is Role.COMMIT

    def _keep(self, group: Group, behaviour: Behaviour) -> None:
        self._seen[group] += 1
        if len(self._kept[group]) < MOST_INPUTS:
            self._kept[group].append(behaviour)
        elif (slot := self._rng.randrange(self._seen[group])) < MOST_INPUTS:
            self._kept[group][slot] = behaviour

    def __iter__(self) -> Iterator[tuple[Group, list[Behaviour]]]:
        return iter(self._kept.items())
