"""The model, and how each step updates it (section III-A and algorithm 2).

The same steps give the same model in any process, with or without a snapshot on the way. To keep it so, whatever
decides between screens or edges goes by their stamps, never by the order of a set or of a dictionary.
"""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any, Literal, NamedTuple, Self

from droidsweep.gui.actions import LongTap, Reset, Tap
from droidsweep.gui.graph import Edge, Graph, Sample
from droidsweep.gui.trace import Step
from droidsweep.gui.tree import Tree
from droidsweep.screens.options import MENU, Option, option_of
from droidsweep.techniques.ape.abstraction import Abstraction, Placement, beta
from droidsweep.techniques.ape.naming import DecisionTree, Reducer, Rule
from droidsweep.techniques.ape.refinement import GuiTransition, Proposal, Search, crowded
from droidsweep.techniques.ape.screen import Screen, screen_of
from droidsweep.techniques.ape.stats import ActionStats

SAMPLES_PER_EDGE = 3
SCREENS_PER_SEARCH = 12
MAX_STATES_PER_PAGE = 10  # Departure: APE's source counts per activity, but many apps now have only one
MAX_CARRIED_STATES = 400
MAX_DEPTH = 6  # refinements on top of each other


class StateRow(NamedTuple):
    id: str
    activity: str
    trees: tuple[str, ...]  # the digests of those that the model keeps, latest first
    actions: int


class TransitionRow(NamedTuple):
    source: str
    action: str
    target: str | None  # None if the app left or died
    count: int  # type: ignore[assignment]


class Refinement(NamedTuple):
    kind: Literal["action", "state", "coarsening"]
    activity: str
    state: str  # the one that was split, or joined again
    selector: str
    before: str
    after: str
    cause: str


@dataclass(eq=False, slots=True)
class State:
    lineage: tuple[str, ...]  # the ids of its page, of the states refined in turn, and of itself
    naming: DecisionTree
    latest: Screen
    stamp: int  # when `latest` was seen

    @property
    def id(self) -> str:
        return self.lineage[-1]

    @property
    def page(self) -> str:
        return self.lineage[0]


class Model:
    def __init__(self, adaptive: bool = True) -> None:
        """If not `adaptive`, the initial decision tree stays for good."""
        self.adaptive = adaptive
        self.graph: Graph[GuiTransition] = Graph(SAMPLES_PER_EDGE)
        self.stats = ActionStats()
        self.refinements: list[Refinement] = []
        self.by_id: dict[str, State] = {}
        self._by_page: dict[str, dict[str, State]] = {}
        self._abstraction = Abstraction()
        self._inseparable: set[tuple[str, str]] = set()  # a state, and a crowded name that no rule splits
        self._resolved: set[str] = set()  # the states that were refined because an action had several outcomes
        self._clock = 0
        self._activity: str | None = None

    def observe(self, step: Step) -> None:
        """UptAndOptModel of algorithm 2."""
        self._clock += 1
        after = step.after
        target = screen_of(after.activity, after.tree) if after.tree is not None and not after.failures else None
        transition = None
        if step.before is not None and not isinstance(step.action, Reset):
            source = screen_of(self._activity, step.before)
            transition = GuiTransition(source, option_of(step.action, step.position), target)
        self._activity = after.activity
        self.stats.observe(step, transition, target)
        is_new = False
        if transition:
            is_new = self._add_transition(Sample(transition, self._clock)).count == 1
        elif target:
            self._add_screen(target, 2 * self._clock + 1)
        if self.adaptive and target:
            while self._split_crowded(target) or self._coarsen(target):
                pass
        if self.adaptive and transition and is_new:
            self._resolve(transition)

    def state_of(self, screen: Screen) -> State:
        """The state of a screen that was just observed."""
        return self.by_id[self._abstraction.place(screen).lineage[-1]]

    def is_new_action(self, screen: Screen, option: Option) -> bool:
        """Whether it was never taken from its state, which was split off because it behaves unlike the others."""
        lineage, naming = self._abstraction.place(screen)
        if self._resolved.isdisjoint(lineage[:-1]):
            return False
        return not self.graph.outcomes(lineage[-1], screen.action(option, naming))

    def states(self) -> list[StateRow]:
        rows = []
        for state in self.by_id.values():
            latest, trees = state.latest, tuple(screen.digest for screen in self._screens(state))
            actions = {latest.action(option, state.naming) for option in latest.content.subjects}
            rows.append(StateRow(state.id, latest.activity, trees, len(actions)))
        return sorted(rows)

    def transitions(self) -> list[TransitionRow]:
        return [TransitionRow(edge.source, edge.label, edge.target, edge.count) for edge in self._edges()]

    def carry_over(self, rng: Random, *, new_build: bool) -> None:
        """Prepares an earlier sweep's model for a new sweep. It drops the oldest pages, to bound its size."""
        pages = sorted(self._by_page, key=lambda page: max(state.stamp for state in self._by_page[page].values()))
        while len(self.by_id) > MAX_CARRIED_STATES:
            self._drop_page(pages.pop(0))
        self.refinements.clear()
        if new_build:
            self.stats.forget_for_new_build(rng)

    def _drop_page(self, page: str) -> None:
        dropped: set[str] = set()
        for state in self._by_page.pop(page).values():
            self.graph.remove(self.by_id.pop(state.id).id)
            dropped.update(state.lineage)
        for state_id in dropped:
            self._abstraction.forget(state_id)
        self._inseparable = {pair for pair in self._inseparable if pair[0] not in dropped}
        self._resolved -= dropped

    def _edges(self) -> list[Edge[GuiTransition]]:
        return sorted(self.graph, key=lambda edge: (edge.source, edge.label, edge.target or ""))

    def _add_screen(self, screen: Screen, stamp: int) -> State:
        lineage, naming = self._abstraction.place(screen)
        if (state := self.by_id.get(lineage[-1])) is None:
            return self._register(Placement(lineage, naming), screen, stamp)
        if stamp > state.stamp:
            state.latest, state.stamp = screen, stamp
        return state

    def _register(self, placement: Placement, screen: Screen, stamp: int) -> State:
        state = State(*placement, screen, stamp)
        self.by_id[state.id] = self._by_page.setdefault(state.page, {})[state.id] = state
        return state

    def _add_transition(self, sample: Sample[GuiTransition]) -> Edge[GuiTransition]:
        before, option, after = sample.step
        source = self._add_screen(before, 2 * sample.stamp)
        target = self._add_screen(after, 2 * sample.stamp + 1).id if after else None
        return self.graph.add(source.id, before.action(option, source.naming), target, sample)

    def _screens(self, state: State) -> list[Screen]:
        """The state's screens that the model still holds, latest first."""
        seen = [(state.stamp, state.latest)]
        seen += [(2 * s.stamp, s.step.source) for edge in self.graph.leaving(state.id) for s in edge.samples]
        seen += [(2 * s.stamp + 1, s.step.target or state.latest)
                 for edge in self.graph.entering(state.id) for s in edge.samples]  # fmt: skip
        return list(dict.fromkeys(screen for _, screen in sorted(seen, key=lambda entry: -entry[0])))

    def _search(self, state: State) -> Search:
        screens = self._screens(state)[:SCREENS_PER_SEARCH]
        return Search(state.naming, screens, lambda rule: self._abstraction.allows(state.lineage, rule))

    def _split_crowded(self, screen: Screen) -> bool:
        state = self.state_of(screen)
        for name, count in crowded(screen, state.naming) if len(state.lineage) <= MAX_DEPTH else ():
            if (state.id, name) in self._inseparable:
                continue
            if proposal := self._search(state).split(screen, name):
                self._refine(state, proposal, f"{count} widgets share a model action")
                return True
            self._inseparable.add((state.id, name))
        return False

    def _resolve(self, transition: GuiTransition) -> None:
        """Departure: outcomes on one page count as the same, or each split would spread to all states before it."""
        if transition.option.kind not in (Tap.kind, LongTap.kind) and transition.option != MENU:
            return  # the others depend on history or on a value, which no name shows
        state = self.state_of(transition.source)
        if len(state.lineage) > MAX_DEPTH or len(self._by_page[state.page]) > MAX_STATES_PER_PAGE:
            return
        action = transition.source.action(transition.option, state.naming)
        samples = [sample for edge in self.graph.outcomes(state.id, action) for sample in edge.samples]
        outcomes: dict[str | None, list[GuiTransition]] = {}
        for sample in sorted(samples, key=lambda sample: -sample.stamp):
            target = sample.step.target
            outcomes.setdefault(target.page if target else None, []).insert(0, sample.step)
        ours, *others = (group[-SAMPLES_PER_EDGE:] for group in outcomes.values())
        for theirs in others[:2]:
            if proposal := self._search(state).resolve(ours, theirs):
                self._refine(state, proposal, f"{action} has {len(outcomes)} outcomes")
                self._resolved.add(state.id)
                self._coarsen(transition.source)
                return

    def _refine(self, state: State, proposal: Proposal, cause: str) -> None:
        kind, rule, before = proposal
        self._abstraction.refine(state.id, rule)
        self.refinements.append(
            Refinement(kind, state.latest.activity, state.id, rule.selectors[-1], str(before), str(rule.reducer), cause)
        )
        self._rebuild([state])

    def _coarsen(self, screen: Screen) -> bool:
        """StateCoarsening of algorithm 2: undoes a refinement that split one state into more than beta."""
        lineage = self._abstraction.place(screen).lineage
        for depth in range(len(lineage) - 1, 0, -1):
            origin = lineage[depth - 1]
            below = [state for state in self._by_page[lineage[0]].values() if origin in state.lineage]
            count = len({state.lineage[depth] for state in below})
            if count > beta(self._abstraction.naming_below(lineage[:depth])):
                self._undo(lineage[:depth], below, f"it split one state into {count}")
                return True
        return False

    def _undo(self, lineage: tuple[str, ...], below: list[State], cause: str) -> None:
        origin, abstraction = lineage[-1], self._abstraction
        rule = abstraction.rules[origin]
        restored = abstraction.naming_below(lineage[:-1]).reducer_for(rule.selectors)
        activity = below[0].latest.activity
        self.refinements.append(
            Refinement("coarsening", activity, origin, rule.selectors[-1], str(rule.reducer), str(restored), cause)
        )
        abstraction.blacklist.add((lineage[0], rule))
        for state in below:
            for refined in state.lineage[len(lineage) - 1 :]:
                abstraction.forget(refined)
                self._resolved.discard(refined)
        self._rebuild(below)

    def _rebuild(self, states: list[State]) -> None:
        """RebuildModel of algorithm 2: takes the states out, and adds their screens and transitions anew."""
        samples = [sample for state in states for edge in self.graph.remove(state.id) for sample in edge.samples]
        for state in states:
            del self.by_id[state.id], self._by_page[state.page][state.id]
        for state in states:
            self._add_screen(state.latest, state.stamp)
        for sample in sorted(samples, key=lambda sample: sample.stamp):
            self._add_transition(sample)

    def snapshot(self) -> list[tuple[str, str]]:
        """Rows of a kind and JSON. Trees appear by digest."""
        rows: list[tuple[str, Any]] = [("model", [self.adaptive, self._clock, self._activity])]
        rows += [("rule", [state, *rule]) for state, rule in sorted(self._abstraction.rules.items())]
        rows += [("blacklist", [page, *rule]) for page, rule in sorted(self._abstraction.blacklist)]
        rows += [("inseparable", pair) for pair in sorted(self._inseparable)]
        rows += [("resolved", state) for state in sorted(self._resolved)]
        rows += [("state", [s.lineage, s.latest.reference, s.stamp]) for _, s in sorted(self.by_id.items())]
        for edge in self._edges():
            samples = [
                [t.source.reference, t.option, t.target and t.target.reference, *rest] for t, *rest in edge.samples
            ]
            rows.append(("edge", [edge.source, edge.label, edge.target, samples]))
        rows += [("refinement", refinement) for refinement in self.refinements]
        rows.append(("experience", self.stats.dump()))
        return [(kind, json.dumps(value, separators=(",", ":"))) for kind, value in rows]

    @classmethod
    def restore(cls, rows: Iterable[tuple[str, str]], tree_of: Callable[[str], Tree]) -> Self:
        """The rows keep their order. `tree_of` is asked as trees are needed, so it must last as long as the model."""
        model = cls()

        @cache
        def screen(activity: str, digest: str, *typed: str) -> Screen:
            return Screen(activity, digest, typed, lambda: tree_of(digest).with_typed(typed))

        for kind, text in rows:
            model._load(kind, json.loads(text), screen)
        return model

    def _load(self, kind: str, value: Any, screen: Callable[..., Screen]) -> None:
        match kind, value:
            case "model", [adaptive, clock, activity]:
                self.adaptive, self._clock, self._activity = adaptive, clock, activity
            case "rule", [state, selectors, reducer]:
                self._abstraction.refine(state, Rule(tuple(selectors), Reducer(reducer)))
            case "blacklist", [page, selectors, reducer]:
                self._abstraction.blacklist.add((page, Rule(tuple(selectors), Reducer(reducer))))
            case "inseparable", [state, name]:
                self._inseparable.add((state, name))
            case "resolved", state:
                self._resolved.add(state)
            case "state", [lineage, latest, stamp]:
                naming = self._abstraction.naming_below(lineage[:-1])
                self._register(Placement(tuple(lineage), naming), screen(*latest), stamp)
            case "edge", [source, label, target, samples]:
                for before, option, after, stamp, weight in samples:
                    transition = GuiTransition(screen(*before), Option(*option), after and screen(*after))
                    self.graph.add(source, label, target, Sample(transition, stamp, weight))
            case "refinement", _:
                self.refinements.append(Refinement(*value))
            case "experience", _:
                self.stats = ActionStats.load(value)
            case _:
                raise ValueError(f"not a row of a model's snapshot: {kind}")
