"""Checks each rule after many histories. A round disturbs the app, goes to where a rule applies, and checks it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from droidsweep.base.heuristics import heuristic
from droidsweep.execute.explore import MAX_FAILED_STARTS, Policy, bring_to_front, wander
from droidsweep.execute.guard import Refused
from droidsweep.execute.scenario import Move
from droidsweep.execute.session import Session
from droidsweep.flows import Outcome
from droidsweep.flows.scripts import Chance
from droidsweep.gui.actions import Wait
from droidsweep.gui.trace import EndReason, Trace
from droidsweep.techniques.rules.guidance import Guidance
from droidsweep.techniques.rules.rule import Ending, Rule

_TRACE_LENGTHS = (60, 300)
_NEARBY_STEPS, _FAR_STEPS = (1, 6), (10, 30)
_FAR_RATE, _FAR_RATE_AT_FIRST = 0.08, 0.3  # of the rounds for a rule: once it has applied, and before
_INTERRUPT_RATE = 0.4
_LONG_LIST_PAUSE = 2  # traces between two that have one
_STOP_RATE = 0.5  # of the walks nearby that come back to where a rule applies
_MOST_WAYS = 4  # that are tried in one round
_MOST_MISSES = 4  # rounds in a row that did not get to a rule which has applied before
_MISS_WEIGHT = 0.25  # against a check; a rule that never applies must not take the others' time

GUIDANCE = heuristic("rules.guidance", "Go to where a rule applies, and take a rule's first steps before a walk.")
LONG_LISTS = heuristic("rules.long-lists", "In some traces, make a list longer than the screen.")


@dataclass(eq=False)
class Progress:
    rule: Rule
    tried: int = 0
    failed: int = 0
    missed: int = 0  # rounds that were meant for it, and did not get there
    is_broken: bool = False  # one of its scripts failed
    moves: Sequence[Move] = ()  # of its last run

    @property
    def need(self) -> float:
        return 1 / ((1 + self.tried + _MISS_WEIGHT * self.missed) * (1 + self.failed) ** 2)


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
        self.guidance = Guidance(session, [each.rule for each in rules], rng)
        self._session, self._rules, self._rng, self._now_ms = session, rules, rng, now_ms
        self._explorer, self._nearby = policies
        self._seen = dict.fromkeys(policies, 0)  # how many steps of the open trace each knows
        self._long_list_pause = 1

    def traces(self) -> Iterator[tuple[Trace, list[Check]]]:
        """Until the budget is spent."""
        session, failed_starts = self._session, 0
        while not (session.steps and session.meter.exhausted) and failed_starts < MAX_FAILED_STARTS and self._usable:
            has_started = self._begin()
            failed_starts = 0 if has_started else failed_starts + 1
            checks = list(self._rounds()) if has_started else []
            self.guidance.catch_up()
            yield session.finish(EndReason.RESTART) if has_started else session.end(EndReason.NEVER_STARTED), checks

    def _begin(self) -> bool:
        self._session.begin()
        self._seen = dict.fromkeys(self._seen, 0)
        self.guidance.catch_up(is_new_trace=True)
        return bring_to_front(self._session, lambda _: None)

    @property
    def _usable(self) -> list[Progress]:
        return [each for each in self._rules if not each.is_broken]

    def _applying(self) -> list[Progress]:
        return [each for each in self._usable if each.rule.precondition.holds(self._session.current.tree)]

    def _neediest(self, among: Sequence[Progress]) -> Progress:
        return self._rng.choices(among, [each.need for each in among])[0]

    def _rounds(self) -> Iterator[Check]:
        """A failure ends the trace, as what follows it would fail for the same cause."""
        session, misses = self._session, 0
        self._set_out(self._neediest(self._usable))
        last = len(session.steps) + self._rng.randint(*_TRACE_LENGTHS)
        self._long_list_pause -= 1
        while len(session.steps) < last and misses < _MOST_MISSES and not session.meter.exhausted and self._usable:
            if not bring_to_front(session, lambda _: None):
                return
            before, wanted = len(session.steps), self._neediest(self._usable)
            if self._long_list_pause < 0 and LONG_LISTS.is_on and self.guidance.long_lists.fill():
                self._long_list_pause, last = _LONG_LIST_PAUSE, last + len(session.steps) - before
            elif wanted.tried or wanted not in self._applying():
                self._disturb(wanted)
            if GUIDANCE:
                self.guidance.go_to(wanted.rule, _MOST_WAYS)
            applying = [] if session.current.failures else self._applying()
            wanted.missed += wanted not in applying
            if applying:
                yield (check := self._check(wanted if wanted in applying else self._neediest(applying)))
                if check.ending.outcome is Outcome.ASSERTION_FAILED:
                    return
            misses = 0 if applying or wanted.rule not in self.guidance.histories else misses + 1
            if len(session.steps) == before and not self._walk(self._nearby, _NEARBY_STEPS):
                return

    def _set_out(self, wanted: Progress) -> None:
        """If no route leads to the rule, it needs data: then the trace starts again, with a history that made that."""
        session = self._session
        if wanted.rule in self.guidance.histories and GUIDANCE:
            self.guidance.go_to(wanted.rule, tries=2)
            if wanted not in self._applying() and not session.meter.exhausted:
                self.guidance.catch_up()
                session.finish(EndReason.RESTART)
                self._begin()
                self.guidance.follow(self.guidance.histories[wanted.rule], until=lambda: session.meter.exhausted)

    def _disturb(self, wanted: Progress) -> None:
        """Departure: Kea leaves and rejoins a main path that the user writes. Here that is a rule's own last run."""
        dice, far_rate = self._rng.random(), _FAR_RATE if wanted.rule in self.guidance.histories else _FAR_RATE_AT_FIRST
        if dice < far_rate or not self.guidance.knows_of(wanted.rule):
            self._walk(self._explorer, _FAR_STEPS)
            return
        if dice > 1 - _INTERRUPT_RATE and wanted.moves and GUIDANCE:
            self.guidance.go_to(wanted.rule, _MOST_WAYS)
            if wanted in self._applying():
                self.guidance.follow(wanted.moves[: self._rng.randint(1, max(1, len(wanted.moves) - 1))])
        self._walk(self._nearby, _NEARBY_STEPS)

    def _walk(self, policy: Policy, lengths: tuple[int, int]) -> bool:
        """It ends early where a rule applies that was never tried. Returns whether it took a step."""
        session, applied, first = self._session, self._applying(), len(self._session.steps)

        def is_over() -> bool:
            nonlocal applied
            before, applied = applied, self._applying()
            come = [each for each in applied if each not in before]
            is_back = bool(come) and policy is self._nearby and self._rng.random() < _STOP_RATE
            return is_back or any(not each.tried for each in come) or session.meter.exhausted

        for step in session.steps[self._seen[policy] :]:
            policy.observe(step)
        wander(session, policy, self._rng.randint(*lengths), until=is_over)
        self._seen[policy] = len(session.steps)
        self.guidance.catch_up()
        return len(session.steps) > first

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
