"""Which decision tree applies to which screen (section III-E).

All screens start under the initial decision tree. Refining a state gives its screens a changed copy, and the states
that they then fall into can be refined in turn. So states form a forest, whose roots are called *pages*.
"""

from typing import NamedTuple

from droidsweep.techniques.ape.naming import REDUCERS, DecisionTree, Reducer, Rule
from droidsweep.techniques.ape.screen import Screen, state_id

INITIAL = DecisionTree()
MAX_BETA = 8
_CACHED_PLACEMENTS = 1000


class Placement(NamedTuple):
    lineage: tuple[str, ...]  # the ids from the page down to the state
    naming: DecisionTree


class Abstraction:
    def __init__(self) -> None:
        self.rules: dict[str, Rule] = {}  # by the state that each one splits
        self.blacklist: set[tuple[str, Rule]] = set()  # a page, and a rule that made too many states of it
        self._namings: dict[str, DecisionTree] = {}
        self._placements: dict[Screen, Placement] = {}

    def place(self, screen: Screen) -> Placement:
        if screen not in self._placements:
            if len(self._placements) >= _CACHED_PLACEMENTS:
                self._placements.clear()
            self._placements[screen] = self._descend(screen)
        return self._placements[screen]

    def _descend(self, screen: Screen) -> Placement:
        lineage, naming = [screen.page], INITIAL
        while lineage[-1] in self.rules:
            naming = self._refined(lineage[-1], naming)
            lineage.append(state_id(lineage[-1], screen.names(naming).values()))
        return Placement(tuple(lineage), naming)

    def naming_below(self, lineage: tuple[str, ...]) -> DecisionTree:
        """The decision tree that results from refining these states in turn."""
        naming = INITIAL
        for state in lineage:
            naming = self._refined(state, naming)
        return naming

    def allows(self, lineage: tuple[str, ...], rule: Rule) -> bool:
        """Forbids a rule as fine as one that was undone, and a second replacement of a reducer, which could loop."""
        if sum(self.rules[above].selectors == rule.selectors for above in lineage[:-1]) > 1:
            return False
        coarser = (Rule(rule.selectors, reducer) for reducer in REDUCERS if reducer in rule.reducer)
        return self.blacklist.isdisjoint((lineage[0], other) for other in coarser)

    def refine(self, state: str, rule: Rule) -> None:
        self._placements.clear()
        self.rules[state] = rule

    def forget(self, state: str) -> None:
        self._placements.clear()
        self.rules.pop(state, None)
        self._namings.pop(state, None)

    def _refined(self, state: str, naming: DecisionTree) -> DecisionTree:
        if state not in self._namings:
            self._namings[state] = naming.with_rule(self.rules[state])
        return self._namings[state]


def beta(naming: DecisionTree) -> int:
    """How many states one may be split into. The finer the reducers, the fewer, as in APE's source."""
    return min(MAX_BETA, 1 << (len(Reducer) - naming.finest + 1))
