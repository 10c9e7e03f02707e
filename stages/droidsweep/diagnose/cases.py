"""Decides whether a candidate that one run shows is a bug, and shortens it (AppDoctor, section 5.3 and figure 4)."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from droidsweep.diagnose.reproducer import Runs, flow_of, replay_flow
from droidsweep.diagnose.shortening import SHORT, Shortener
from droidsweep.diagnose.verdict import Diagnosis, Verdict
from droidsweep.execute import slicing
from droidsweep.execute.executor import Executor
from droidsweep.execute.oracle import Evidence, Oracle
from droidsweep.execute.scenario import Move, Scenario, alternate_rotations, in_form, moves_of, ran_to_end
from droidsweep.execute.session import Session
from droidsweep.gui.actions import Fidelity
from droidsweep.gui.trace import Trace

_MAX_GUESSES = 8
_LONG = 8  # steps
_ONLY_WARM = "It does not show after a cold start, so chance or the device's warm restarts caused it."


@dataclass(frozen=True)
class Candidate:
    title: str
    oracle: Oracle
    traces: Sequence[Trace]  # each ends where the bug showed (7.8: a few are kept of each bug)
    can_wait: bool = False  # it cannot fail the sweep, so it goes last, and is left out if time runs out

    def evidence_in(self, trace: Trace) -> Evidence:
        """Of a trace that is known to have shown it."""
        return self.oracle.check(trace) or Evidence(trace, self.title)


def diagnose(
    session: Session, candidates: Sequence[Candidate], *, replays: int = 3, retries: int = 6, grace: float = math.inf
) -> list[Diagnosis | None]:
    """Polishing gives way to the session's budget, and all else once the `grace` after it is used up too.

    The flow of a candidate that there is then no time for is run once as it is, so a lack of time never hides a bug.
    Only one that can wait is None. One bug of each type of oracle is always reproduced and shortened.
    """
    executor, meter = Executor(session), session.meter
    cases: list[_Case] = []

    def spare() -> float:
        return meter.left - sum(case.final_cost for case in cases)

    cases += [_Case(executor, candidate, replays, retries, lambda: spare() + grace) for candidate in candidates]

    def shorten(goal: int, extra: float, others: int = 0) -> None:
        # The shortest go first, as they finish early and leave their share to the others.
        waiting = sorted((c for c in cases if c.can_shrink and c.length > goal), key=lambda c: (c.can_wait, c.length))
        for done, case in enumerate(waiting):
            case.shorten((spare() + (extra if extra < math.inf else 0)) / (len(waiting) - done + others), goal)

    def polish() -> None:
        waiting = sorted((c for c in cases if c.can_polish), key=lambda c: (c.can_wait, c.length))
        for done, case in enumerate(waiting):
            case.polish(spare() / (len(waiting) - done))

    for case in _by_turns(cases):
        case.is_sure = not case.can_wait and not any(other.kind is case.kind and other.is_reproduced for other in cases)
        case.reproduce()
    # Retries seldom succeed, so they wait until the other candidates have had their share.
    missed = [case for case in _by_turns(cases) if case.was_missed]
    shorten(_LONG, grace, len(missed))
    for case in missed:
        case.retry()
    # Cutting 40 steps to 8 is worth more than the proof that 5 are all needed, and that more than a search for detours.
    # Each second round hands out what is left.
    for goal in _LONG, 0, 0:
        shorten(goal, grace)
    polish()
    polish()
    return [case.judge() for case in cases]


def _by_turns(cases: Sequence["_Case"]) -> list["_Case"]:
    """Crashes come first. The other kinds take turns, each in the order given. Those that can wait come last."""
    places = {case: sum(other.kind is case.kind for other in cases[:index]) for index, case in enumerate(cases)}
    return sorted(cases, key=lambda case: (case.can_wait, -1 if case.is_failure else places[case]))


class _Case:
    def __init__(
        self, executor: Executor, candidate: Candidate, replays: int, retries: int, room: Callable[[], float]
    ) -> None:
        """`room` is what is left to the end of the grace, once the last replays of all cases are paid for."""
        self.kind = type(candidate.oracle)
        self.is_failure = candidate.evidence_in(candidate.traces[0]).failure is not None
        self.can_wait = candidate.can_wait
        self.is_sure = False  # it is replayed even with no room
        self._room = room
        self._is_judged = False
        self._executor = executor
        self._session = executor.session
        self._candidate = candidate
        self._traces = sorted(candidate.traces, key=lambda trace: len(trace.steps))
        self._replays = replays
        self._retries = retries
        self._misses = 0  # replays of whole traces that did not show it
        self._full_misses = 0  # those of them that ran to their end
        self._shortener: Shortener | None = None

    @property
    def length(self) -> int:
        return len(self._shortener.moves) if self._shortener else 0

    @property
    def is_reproduced(self) -> bool:
        return self._shortener is not None and not self._approximations(self._shortener.best)

    @property
    def was_missed(self) -> bool:
        return self._shortener is None and self._misses > 0

    @property
    def can_shrink(self) -> bool:
        return self._shortener is not None and not self._shortener.is_minimal

    @property
    def can_polish(self) -> bool:
        return self._shortener is not None and not self._shortener.is_polished

    @property
    def final_cost(self) -> float:
        is_owed = self._shortener and not self._is_judged
        return self._executor.cost_of_verifying(min(self.length, SHORT), self._replays) if is_owed else 0

    def _can_afford(self, length: int) -> bool:
        """One replay, and the last ones that its success would call for."""
        last = self._executor.cost_of_verifying(min(length, SHORT), self._replays)
        return self._room() >= self._executor.cost(length) + last

    def reproduce(self) -> None:
        """Step 1. Departure: slices and faithful forms are tried first, as a success there settles more for less."""
        self._begin_with(self._guess() or self._replay_whole(1))

    def retry(self) -> None:
        self._begin_with(self._replay_whole(self._retries))

    def _begin_with(self, found: Trace | None) -> None:
        if found:
            self._shortener = Shortener(self._made_faithful(found) or found, self._attempt)

    def shorten(self, share: float, goal: int) -> None:
        assert self._shortener is not None
        meter, began = self._session.meter, self._session.meter.spent
        # A long trace is shortened even past the budget, for as much as its last replays would cost as it is.
        credit = min((self._replays + 1) * self._executor.cost(self.length), self._room()) if goal else 0
        self._shortener.shorten(lambda: self.length <= goal or meter.spent - began >= max(share, credit), lambda: False)

    def polish(self, share: float) -> None:
        """After a change it may go past its share, to prove again that every step is needed."""
        assert self._shortener is not None
        meter, end = self._session.meter, self._session.meter.spent + share
        proof = min(self.length * self._executor.cost(self.length), self._room()) if self._shortener.is_minimal else 0
        self._shortener.shorten(lambda: meter.spent >= end + proof, lambda: meter.spent < end)

    def judge(self) -> Diagnosis | None:
        self._is_judged = True
        if self._shortener is None:
            return self._unreproduced()
        best = self._shortener.best
        if not self._approximations(best):
            return self._verify(best)
        found, is_whole = self._replay(self._faithful(moves_of(best)), scroll=True)
        if found:
            return self._verify(found)
        if is_whole:
            return self._find_culprit(best)
        reason = (
            "It shows when some steps call the app directly. A replay with real input did not reach the last step, "
            "so it is open whether a user can cause it."
        )
        return self._as_it_is(best, reason)

    def _replay(
        self, moves: Sequence[Move], *, afresh: bool = False, scroll: bool = False
    ) -> tuple[Trace | None, bool]:
        """The trace up to the bug, if it showed, and whether the replay ran to its end."""
        possible = list(alternate_rotations(in_form(moves, self._session.device.profile)))
        trace = self._executor.run(Scenario(possible, "scroll" if scroll else "skip"), afresh=afresh)
        found = self._candidate.oracle.check(trace)
        return found.trace if found else None, ran_to_end(moves, trace)

    def _attempt(self, moves: Sequence[Move], *, scroll: bool = False) -> Trace | None:
        return self._replay(moves, scroll=scroll)[0]

    def _guess(self) -> Trace | None:
        """Guesses may cost twice what the shortest trace does."""
        longest = len(self._traces[0].steps) - 1
        allowance = 2 * longest
        guesses = [guess for guess in slicing.guesses(self._traces, self._candidate.oracle) if len(guess) < longest]
        for guess in _spread(guesses, _MAX_GUESSES):
            if (allowance := allowance - len(guess) - 1) < 0 or not (self.is_sure or self._can_afford(len(guess))):
                break
            if found := self._attempt(guess):
                return found
        return None

    def _replay_whole(self, most: int) -> Trace | None:
        """7.7: the app may not be deterministic, so every trace has its turn, and then again."""
        for trace in itertools.islice(itertools.cycle(self._traces), self._misses, most):
            if not self._can_afford(len(trace.steps) - 1) and (self._misses or not self.is_sure):
                break
            found, is_whole = self._replay(moves_of(trace), afresh=True, scroll=self._misses > 0)
            if found:
                return found
            self._misses += 1
            self._full_misses += is_whole
        return None

    def _made_faithful(self, found: Trace) -> Trace | None:
        """Before shortening, which could cut a step that only real input needs. Failing that, other traces."""
        if not self._approximations(found):
            return found
        others = (trace for trace in self._traces if not self._session.meter.exhausted or trace is self._traces[0])
        forms = (self._faithful(moves_of(trace)) for trace in itertools.chain([found], others))
        return next(filter(None, (self._attempt(moves, scroll=True) for moves in forms)), None)

    def _verify(self, best: Trace) -> Diagnosis:
        """Step 2: the exported flow, from a wiped app."""
        assert self._shortener is not None
        # With no room for all its runs, a flow is run only until it has shown the bug.
        is_hurried = self.length > SHORT and self._room() < self._replays * self._executor.cost(self.length)
        found, runs = self._run_flow(best, self._replays, is_hurried)
        if found.verdict == "pruned":
            return replace(found, reason=_ONLY_WARM)
        if runs.hits == runs.tries or (runs.hits and found.evidence.failure):
            reason = f"With real input, the flow showed it in {runs.hits} of {runs.tries} runs."
            found = replace(found, verdict="verified")
        else:
            reason = (
                f"A replay with real input showed it, but the exported flow in only {runs.hits} of {runs.tries} runs "
                f"({runs.miss}). It may depend on timing."
            )
        if (found_with := len(self._traces[0].steps) - 1) > found.steps:
            reason += f" Shortened from {found_with} steps to {found.steps}."
        reason += " Every step is needed." if self._shortener.is_minimal else " The budget cut shortening off."
        return replace(found, reason=reason, is_minimal=self._shortener.is_minimal)

    def _find_culprit(self, best: Trace) -> Diagnosis:
        """Step 3. The last steps are the likeliest, and an action that has only one form cannot be the culprit."""
        moves, suspects = moves_of(best), self._approximations(best)
        for index in reversed(suspects):
            changed = [*moves[:index], *self._faithful([moves[index]]), *moves[index + 1 :]]
            found, is_whole = self._replay(changed, afresh=True, scroll=True)
            if found and not self._approximations(found):
                return self._verify(found)
            if not found and is_whole:
                reason = (
                    f"It shows only if step {index + 1}, {moves[index]}, calls the app directly. "
                    "With real input for that one step it vanishes, so a user cannot cause it this way."
                )
                return self._unconfirmed("pruned", reason, best, 1)
        reason = (
            f"It shows when steps {', '.join(str(index + 1) for index in suspects)} call the app directly, and not "
            "when all are real input; but real input for any one of them alone does not make it vanish."
        )
        return self._unconfirmed("likely-false", reason, best, 1)

    def _unreproduced(self) -> Diagnosis | None:
        """It is pruned only after all its retries, and only if one of them ran to its end."""
        trace = min(self._traces, key=lambda trace: bool(self._approximations(trace)))
        if self._misses < self._retries:
            reason = "It showed during the search, but the budget left no time to reproduce and shorten it."
            return None if self.can_wait else self._as_it_is(trace, reason)
        if not self._full_misses:
            reason = f"It showed during the search, and none of {self._misses} replays reached its last step."
            return self._as_it_is(trace, reason)
        which = "its trace" if len(self._traces) == 1 else f"{min(self._misses, len(self._traces))} of its traces"
        reason = f"It did not show again in {self._misses} replays of {which}, so chance or the device caused it."
        return self._unconfirmed("pruned", reason, trace, self._misses)

    def _as_it_is(self, trace: Trace, reason: str) -> Diagnosis:
        """No replay has settled it. Its flow runs once: only one that has shown a bug can clear it."""
        found, runs = self._run_flow(trace, 1, is_hurried=True)
        outcome = "One run of its flow showed it." if runs.hits else f"Its flow did not show it ({runs.miss})."
        return replace(found, reason=_ONLY_WARM if found.verdict == "pruned" else f"{reason} {outcome}")

    def _run_flow(self, trace: Trace, replays: int, is_hurried: bool) -> tuple[Diagnosis, Runs]:
        """The verdict is the one for a flow that does not always hit."""
        check, evidence = self._candidate.oracle.check, self._candidate.evidence_in(trace)
        flow = flow_of(self._session, evidence)
        runs = replay_flow(self._session, flow, evidence, replays, shows=check, pictures=True, until_hit=is_hurried)
        needs_cold_run = not runs.hits and self._session.device.profile.restarts_warm
        pictured = runs.pictured
        if needs_cold_run or not (pictured or is_hurried):
            with self._session.changed(cold=needs_cold_run):
                pictured = self._executor.pictured(Scenario(moves_of(trace)))
        # A crash did happen, whatever the flow does. A screen that came right in every run was only slow.
        verdict: Verdict = "likely-false" if runs.passed and not runs.hits and evidence.assertion else "likely-bug"
        if needs_cold_run and pictured and not check(pictured) and ran_to_end(moves_of(trace), pictured):
            verdict = "pruned"
        shown = (pictured and check(pictured)) or evidence
        return Diagnosis(verdict, "", shown, flow, len(trace.steps) - 1, runs.hits, runs.tries), runs

    def _unconfirmed(self, verdict: Verdict, reason: str, trace: Trace, tries: int) -> Diagnosis:
        evidence = self._candidate.evidence_in(trace)
        return Diagnosis(verdict, reason, evidence, flow_of(self._session, evidence), len(trace.steps) - 1, 0, tries)

    def _faithful(self, moves: Sequence[Move]) -> list[Move]:
        return in_form(moves, self._session.device.profile, Fidelity.FAITHFUL)

    def _approximations(self, trace: Trace) -> list[int]:
        """The indices of the moves that could be more faithful than they are."""
        return [index for index, move in enumerate(moves_of(trace)) if self._faithful([move]) != [move]]


def _spread(guesses: list[list[Move]], count: int) -> list[list[Move]]:
    """The shortest few, and then ever fewer: those of one length mostly fail for one reason."""
    chosen = guesses[:3]
    for guess in guesses[3:]:
        if len(guess) > len(chosen[-1]) * 1.25:
            chosen.append(guess)
    return chosen[:count]
