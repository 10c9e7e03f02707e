"""Checks each rule after many histories. A round disturbs the app, goes to where a rule applies, and checks it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

from droidsweep.base.heuristics import heuristic
from droidsweep.execute.executor import perform
from droidsweep.execute.explore import MAX_FAILED_STARTS, Policy, bring_to_front, wander
from droidsweep.execute.guard import Refused
from droidsweep.execute.scenario import Move
from droidsweep.execute.session import Session
from droidsweep.flows import Outcome
from droidsweep.flows.scripts import Chance
from droidsweep.gui.actions import PressKey, Wait
from droidsweep.gui.trace import EndReason, Step, Trace
from droidsweep.screens import places
from droidsweep.screens.routes import Routes, flattened
from droidsweep.techniques.rules.rule import Ending, Rule

_TRACE_LENGTHS = (60, 300)
_NEARBY_STEPS, _FAR_STEPS = (1, 6), (10, 30)
_FAR_RATE, _INTERRUPT_RATE = 0.08, 0.4  # of the rounds; the others take a few steps nearby
_STOP_RATE = 0.5  # of the walks that come back to where a rule applies
_MOST_WAYS = 4  # that are tried in one round
_MOST_MISSES = 3  # rounds in a row that did not get to a rule which has applied before

GO_TO_RULE = heuristic("rules.go-to-rule", "Take the shortest known way to where a rule applies, or nearly does.")
INTERRUPT = heuristic("rules.interrupt", "Take a rule's first steps, and then do something else.")


@dataclass(eq=False)
class Progress:
    """What is known of one rule."""

    rule: Rule
    tried: int = 0
    failed: int = 0
    is_broken: bool = False  # one of its scripts failed
    closeness: Counter[str] = field(default_factory=Counter)  # by place, the most that was seen there
    moves: Sequence[Move] = ()  # of its last run
    way: Sequence[Move] | None = None  # the shortest history after which it applied

    @property
    def need(self) -> float:
        return 0 if self.is_broken else 1 / ((1 + self.tried) * (1 + self.failed) ** 2)


@dataclass(frozen=True)
class Check:
    rule: Rule
    chance: Chance
    start: int  # the step after which the rule began
    ending: Ending


class Search:
    def __init__(
        self, session: Session, rules: Sequence[Progress], policies: tuple[Policy, Policy], rng: Random, now_ms: int
    ) -> None:
        """The first policy explores the app, and the second takes the few steps between two checks."""
        self._session, self._rules, self._rng, self._now_ms = session, rules, rng, now_ms
        self._explorer, self._nearby = policies
        self._routes = Routes(places.screen)
        self._seen = 0  # the steps of the open trace that the routes and the policies know

    def learn(self, steps: Sequence[Step], first: int = 0) -> None:
        """Learns the ways through the app, and where each rule applies, from a trace's steps after the `first`."""
        for seq, step in enumerate(steps[first:], first):
            self._routes.observe(step)
            for each in self._rules:
                if closeness := each.rule.precondition.closeness(step.after.tree):
                    each.closeness[self._routes.here] = max(closeness, each.closeness[self._routes.here])
                if (each.way is None or seq < len(each.way)) and each.rule.precondition.holds(step.after.tree):
                    each.way = list(map(Move.of, steps[1 : seq + 1]))

    def traces(self) -> Iterator[tuple[Trace, list[Check]]]:
        """Until the budget is spent."""
        session, failed_starts = self._session, 0
        while not (session.steps and session.meter.exhausted) and failed_starts < MAX_FAILED_STARTS and self._usable:
            has_started = self._begin()
            failed_starts = 0 if has_started else failed_starts + 1
            checks = list(self._rounds()) if has_started else []
            self._catch_up()
            yield session.finish(EndReason.RESTART) if has_started else session.end(EndReason.NEVER_STARTED), checks

    def _begin(self) -> bool:
        self._catch_up()
        self._session.begin()
        self._seen = 0
        return bring_to_front(self._session, lambda _: None)

    @property
    def _usable(self) -> list[Progress]:
        return [each for each in self._rules if each.need]

    def _applying(self) -> list[Progress]:
        return [each for each in self._usable if each.rule.precondition.holds(self._session.current.tree)]

    def _rounds(self) -> Iterator[Check]:
        """A failure ends the trace, as what follows it would fail for the same cause."""
        session, misses, wanted = self._session, 0, self._neediest(self._usable)
        if wanted.way is not None and GO_TO_RULE:
            self._go_to(wanted, ways=1)
            if wanted not in self._applying() and not session.meter.exhausted:  # it needs data that no route makes
                session.finish(EndReason.RESTART)
                self._begin()
                self._follow(wanted.way, until=lambda: session.meter.exhausted)
        last = len(session.steps) + self._rng.randint(*_TRACE_LENGTHS)
        while len(session.steps) < last and misses < _MOST_MISSES and not session.meter.exhausted and self._usable:
            if not bring_to_front(session, lambda _: None):
                return
            before, wanted = len(session.steps), self._neediest(self._usable)
            if wanted.tried or wanted not in self._applying():
                self._disturb(wanted)
            self._go_to(wanted)
            if (applying := self._applying()) and not session.current.failures:
                yield (check := self._check(wanted if wanted in applying else self._neediest(applying)))
                if check.ending.outcome is Outcome.ASSERTION_FAILED:
                    return
            misses = 0 if applying or wanted.way is None else misses + 1
            if len(session.steps) == before and self._is_stuck():
                return

    def _neediest(self, among: Sequence[Progress]) -> Progress:
        return self._rng.choices(among, [each.need for each in among])[0]

    def _is_stuck(self) -> bool:
        before = len(self._session.steps)
        self._walk(self._nearby, _NEARBY_STEPS)
        return len(self._session.steps) == before

    def _disturb(self, wanted: Progress) -> None:
        """Departure: Kea leaves and rejoins a main path that the user writes. Here that is a rule's own last run."""
        dice = self._rng.random()
        if dice < (0.5 if wanted.way is None else _FAR_RATE) or not wanted.closeness:
            self._walk(self._explorer, _FAR_STEPS)
            return
        if dice > 1 - _INTERRUPT_RATE and wanted.moves and INTERRUPT:
            self._go_to(wanted)
            if wanted in self._applying():
                self._follow(wanted.moves[: self._rng.randint(1, max(1, len(wanted.moves) - 1))])
        self._walk(self._nearby, _NEARBY_STEPS)

    def _walk(self, policy: Policy, steps: tuple[int, int]) -> None:
        """It ends early where a rule applies that was never tried, and now and then where it comes back to one."""
        session, applied = self._session, self._applying()

        def is_over() -> bool:
            nonlocal applied
            before, applied = applied, self._applying()
            come = [each for each in applied if each not in before]
            is_due = any(not each.tried for each in come) or (policy is self._nearby and self._comes_back(come))
            return is_due or session.meter.exhausted

        self._catch_up()
        wander(session, policy, self._rng.randint(*steps), until=is_over)
        self._catch_up(but=policy)

    def _comes_back(self, come: Sequence[Progress]) -> bool:
        return bool(come) and self._rng.random() < _STOP_RATE

    def _go_to(self, wanted: Progress, ways: int = _MOST_WAYS) -> None:
        """With no known way from here, it presses Back."""
        session = self._session

        def is_there() -> bool:
            return wanted.rule.precondition.holds(session.current.tree)

        for _ in range(ways):
            self._catch_up()
            if is_there() or not wanted.closeness or not bring_to_front(session, lambda _: None) or not GO_TO_RULE:
                return
            self._catch_up()
            closest, here = max(wanted.closeness.values()), self._routes.here
            paths = self._routes.paths(here)
            if not (goals := [place for place in paths if wanted.closeness[place] == closest and place != here]):
                if wanted.closeness[here] == closest:
                    return
                self._follow([Move(PressKey("back"))])
                continue
            for place, leg in paths[goals[0] if self._rng.random() < 0.5 else self._rng.choice(goals[:10])]:
                self._follow(map(Move.of, flattened([(place, leg)])), until=is_there)
                if is_there():
                    return
                if places.shape(session.current) != places.shape(leg.steps[-1].after):
                    self._routes.forget(here, place)
                    break
                here = place

    def _follow(self, moves: Iterable[Move], until: Callable[[], bool] = lambda: False) -> None:
        for move in moves:
            if until() or not perform(self._session, move):
                return

    def _check(self, progress: Progress) -> Check:
        session, start = self._session, len(self._session.steps) - 1
        self._now_ms += 1000  # so that names made from the clock differ
        chance = Chance(self._rng.getrandbits(31), self._now_ms)
        try:
            ending = progress.rule.check(session, chance)
        except Refused as error:
            ending = Ending(Outcome.DIVERGED, reason=str(error))
        progress.tried += 1
        progress.failed += ending.outcome is Outcome.ASSERTION_FAILED
        progress.is_broken = ending.outcome is Outcome.SCRIPT_FAILED
        if moves := [Move.of(step) for step in session.steps[start + 1 :] if not isinstance(step.action, Wait)]:
            progress.moves = moves
        return Check(progress.rule, chance, start, ending)

    def _catch_up(self, but: Policy | None = None) -> None:
        """Tells the routes and the policies of the steps that are new to them."""
        self.learn(self._session.steps, self._seen)
        steps, self._seen = self._session.steps[self._seen :], len(self._session.steps)
        for policy in self._explorer, self._nearby:
            for step in steps if policy is not but else ():
                policy.observe(step)
