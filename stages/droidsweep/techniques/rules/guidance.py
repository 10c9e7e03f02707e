"""Knows where each rule applies, and takes the app there."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from random import Random

from droidsweep.execute.executor import perform
from droidsweep.execute.explore import bring_to_front
from droidsweep.execute.scenario import Move
from droidsweep.execute.session import Session
from droidsweep.gui.actions import PressKey
from droidsweep.gui.trace import Step
from droidsweep.screens import places
from droidsweep.screens.routes import Routes, flattened
from droidsweep.techniques.rules.long_lists import LongLists
from droidsweep.techniques.rules.rule import Rule

_BACK = PressKey("back")
_NEAREST_RATE, _MOST_GOALS = 0.5, 10  # or else the goal is any of the nearest few


class Guidance:
    def __init__(self, session: Session, rules: Sequence[Rule], rng: Random) -> None:
        self.histories: dict[Rule, list[Move]] = {}  # the shortest after which each rule applied
        self.long_lists = LongLists(session)
        self._session, self._rules, self._rng = session, rules, rng
        self._maps = Routes(places.screen), Routes(places.shape)  # the second is for a screen with new words on it
        self._closeness: defaultdict[Rule, Counter[str]] = defaultdict(Counter)  # by place, the most that was seen
        self._exits: set[str] = set()  # the shapes of the screens from which Back leaves the app
        self._seen = 0  # steps of the open trace

    def learn(self, steps: Sequence[Step], first: int = 0) -> None:
        """Learns from a trace's steps, from the `first` on."""
        self.long_lists.learn(steps, first)
        for seq, step in enumerate(steps[first:], first):
            if step.action == _BACK and step.after.tree is None:
                self._exits.add(self._maps[-1].here)
            for routes in self._maps:
                routes.observe(step)
            for rule in self._rules:
                if closeness := rule.precondition.closeness(step.after.tree):
                    for place in (routes.here for routes in self._maps):
                        self._closeness[rule][place] = max(closeness, self._closeness[rule][place])
                is_shorter = rule not in self.histories or seq < len(self.histories[rule])
                if is_shorter and rule.precondition.holds(step.after.tree):
                    self.histories[rule] = list(map(Move.of, steps[1 : seq + 1]))

    def catch_up(self, *, is_new_trace: bool = False) -> None:
        self.learn(self._session.steps, 0 if is_new_trace else self._seen)
        self._seen = len(self._session.steps)

    def knows_of(self, rule: Rule) -> bool:
        """Whether a screen was seen on which it applies, or nearly does."""
        return bool(self._closeness[rule])

    def go_to(self, rule: Rule, tries: int) -> None:
        """Goes to where the rule applies, or came closest to that. With no known way from here, it presses Back."""
        session = self._session

        def is_there() -> bool:
            return rule.precondition.holds(session.current.tree)

        for _ in range(tries):
            if not bring_to_front(session, lambda _: None):
                return
            self.catch_up()
            closeness = self._closeness[rule]
            if is_there() or not closeness:
                return
            closest = max(closeness.values())
            goals = {place for place, close in closeness.items() if close == closest}
            if self._maps[0].here in goals and rule not in self.histories:
                return
            if not any(self._travel(routes, goals, is_there) for routes in self._maps):
                if self._maps[-1].here in goals | self._exits:
                    return
                perform(session, Move(_BACK))

    def follow(self, moves: Iterable[Move], until: Callable[[], bool] = lambda: False) -> None:
        for move in moves:
            if until() or not perform(self._session, move):
                return

    def _travel(self, routes: Routes, goals: set[str], is_there: Callable[[], bool]) -> bool:
        """False if the map has no way. A leg that leads elsewhere is forgotten."""
        paths = routes.paths(here := routes.here)
        if not (nearest := [place for place in paths if place in goals and place != here][:_MOST_GOALS]):
            return False
        for place, leg in paths[nearest[0] if self._rng.random() < _NEAREST_RATE else self._rng.choice(nearest)]:
            self.follow(map(Move.of, flattened([(place, leg)])), until=is_there)
            if is_there():
                break
            if places.shape(self._session.current) != places.shape(leg.steps[-1].after):
                routes.forget(here, place)
                break
            here = place
        return True
