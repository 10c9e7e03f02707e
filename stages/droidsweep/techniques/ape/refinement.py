"""The search for a better decision tree (section III-C). It changes nothing; `model` applies what it finds."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from droidsweep.screens.options import Option
from droidsweep.techniques.ape.abstraction import beta
from droidsweep.techniques.ape.naming import DecisionTree, Node, Reducer, Rule
from droidsweep.techniques.ape.screen import Screen, Subject

ALPHA = 3
MAX_NAMES = 20  # a state with this many gets no action refinement, as in APE's source
MAX_CANDIDATES = 3  # names tried in one state refinement, which bounds its cost


class GuiTransition(NamedTuple):
    """One step between two concrete screens (section III-A)."""

    source: Screen
    option: Option
    target: Screen | None

    @property
    def subject(self) -> Subject:
        return self.source.subject(self.option)


class Proposal(NamedTuple):
    kind: Literal["action", "state"]
    rule: Rule
    before: Reducer


class Search(NamedTuple):
    naming: DecisionTree
    screens: Sequence[Screen]  # a sample of the state's, on which proposals are compared
    allowed: Callable[[Rule], bool]

    def split(self, screen: Screen, name: str) -> Proposal | None:
        """ActionRefinement of algorithm 2, for a name that covers too many widgets."""
        nodes = [node for node in screen.content.nodes.values() if self.naming.name(node) == name]

        def splits(naming: DecisionTree) -> bool:
            return len({naming.name(node) for node in nodes}) > 1

        return self._best(self._proposals("action", nodes[0], splits))

    def resolve(self, ours: Sequence[GuiTransition], theirs: Sequence[GuiTransition]) -> Proposal | None:
        """StateRefinement of algorithm 2, for two groups of steps that share a model action but not its outcome."""

        def apart(key: Callable[[GuiTransition], object]) -> bool:
            return set(map(key, ours)).isdisjoint(map(key, theirs))

        def actions_differ(naming: DecisionTree) -> bool:
            return apart(lambda step: step.source.action(step.option, naming))

        def states_differ(naming: DecisionTree) -> bool:
            return apart(lambda step: frozenset(step.source.names(naming).values()))

        proposals = []
        if (node := _acted_on(ours[-1])) and apart(_acted_on):
            proposals += self._proposals("action", node, actions_differ)
        if apart(lambda step: frozenset(step.source.content.nodes.values())):
            for candidate in self._candidates(ours[-1].source, theirs[-1].source):
                proposals += self._proposals("state", candidate, states_differ)
        return self._best(proposals)

    def _candidates(self, one: Screen, other: Screen) -> list[Node]:
        """A widget for each name whose widgets look different on the two screens."""
        nodes = [*one.content.nodes.values(), *other.content.nodes.values()]
        looks = Counter((node.type, node.place, node.text) for node in one.content.nodes.values())
        looks.subtract((node.type, node.place, node.text) for node in other.content.nodes.values())
        by_name = {self.naming.name(node): node for node in nodes if looks[node.type, node.place, node.text]}
        return list(by_name.values())[:MAX_CANDIDATES]

    def _proposals(
        self, kind: Literal["action", "state"], node: Node, helps: Callable[[DecisionTree], bool]
    ) -> list[Proposal]:
        before = self.naming.decide(node).reducer
        found: list[Proposal] = []
        for rule in self.naming.refinements(node):
            # A reducer that is finer than one that helps can only make more states and actions.
            needless = any(p.rule.selectors == rule.selectors and p.rule.reducer in rule.reducer for p in found)
            if not needless and self.allowed(rule) and helps(self.naming.with_rule(rule)):
                found.append(Proposal(kind, rule, before))
        return found

    def _best(self, proposals: Iterable[Proposal]) -> Proposal | None:
        """The proposal with the fewest states, then the fewest actions, then the coarsest reducer, within beta."""
        ranked = []
        for proposal in proposals:
            naming = self.naming.with_rule(proposal.rule)
            states = {frozenset(screen.names(naming).values()) for screen in self.screens}
            if len(states) <= beta(naming):
                ranked.append(((len(states), sum(map(len, states)), proposal.rule.reducer.bit_count()), proposal))
        return min(ranked, key=lambda entry: entry[0])[1] if ranked else None


def crowded(screen: Screen, naming: DecisionTree) -> list[tuple[str, int]]:
    """The names that cover more than ALPHA of the screen's widgets, with how many."""
    counts = Counter(screen.names(naming).values())
    return [] if len(counts) >= MAX_NAMES else [(name, count) for name, count in counts.items() if count > ALPHA]


def _acted_on(step: GuiTransition) -> Node | None:
    return None if step.option.position is None else step.source.content.nodes.get(step.option.position)
