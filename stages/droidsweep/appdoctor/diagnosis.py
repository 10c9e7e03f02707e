"""Section 5.3, figure 4: decides whether a report is a bug, and hands back its shortest reproducer."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from droidsweep.appdoctor import slicing
from droidsweep.appdoctor.moves import Move, in_form, moves_of
from droidsweep.appdoctor.replayer import Replayer
from droidsweep.appdoctor.reproducer import confirm, write_flow
from droidsweep.appdoctor.shortening import SHORT, Shortener
from droidsweep.gui.actions import Fidelity
from droidsweep.gui.trace import Trace
from droidsweep.replay.session import Session
from droidsweep.replay.symptom import Crash, Symptom

Verdict = Literal["verified", "likely-bug", "likely-false", "pruned", "device-limit"]

_SURE_RETRIES = 3  # made even when the budget is spent, if not yet the grace
_MAX_GUESSES = 8
_LONG = 8  # steps


@dataclass(frozen=True)
class Report:
    title: str
    symptom: Symptom
    traces: Sequence[Trace]  # each ends where the bug showed (7.8: a few are kept of each bug)


@dataclass(frozen=True)
class Diagnosis:
    verdict: Verdict
    evidence: str
    flow: str
    steps: int  # of the flow
    trace: Trace  # the last that showed the bug
    hits: int
    tries: int


def diagnose(
    session: Session, reports: Sequence[Report], *, replays: int = 3, retries: int = 6, grace: float = math.inf
) -> list[Diagnosis | None]:
    """Polishing gives way to the session's budget, and all else once the `grace` after it is used up too.

    A report that there is then no time for is None; if it is a crash, it is a `likely-bug` that was not replayed. One
    bug of each kind of symptom is confirmed whatever that takes, so a lack of time never makes a sweep pass.
    """
    replayer, meter = Replayer(session), session.meter
    cases: list[_Case] = []

    def spare() -> float:
        return meter.left - sum(case.final_cost for case in cases)

    cases += [_Case(replayer, report, replays, retries, lambda: spare() + grace) for report in reports]

    def shorten(goal: int, extra: float, others: int = 0) -> None:
        # The shortest go first, as they finish early and leave their share to the others.
        waiting = sorted((c for c in cases if c.can_shrink and c.length > goal), key=lambda case: case.length)
        for done, case in enumerate(waiting):
            case.shorten((spare() + (extra if extra < math.inf else 0)) / (len(waiting) - done + others), goal)

    for case in _by_turns(cases):
        case.is_sure = not any(other.kind is case.kind and other.is_reproduced for other in cases)
        case.reproduce()
    # Retries seldom succeed, so they wait until the other reports have had their share.
    missed = [case for case in _by_turns(cases) if case.was_missed]
    shorten(_LONG, grace, len(missed))
    for case in missed:
        case.retry()
    # Cutting 40 steps to 8 is worth more than the proof that 5 are all needed. A second round hands out what is left.
    for goal, extra in (_LONG, grace), (0, 0), (0, 0):
        shorten(goal, extra)
    return [case.judge() for case in cases]


def _by_turns(cases: Sequence["_Case"]) -> list["_Case"]:
    """Crashes come first. The other kinds take turns, each in the order given."""
    places = {case: sum(other.kind is case.kind for other in cases[:index]) for index, case in enumerate(cases)}
    return sorted(cases, key=lambda case: -1 if case.kind is Crash else places[case])


class _Case:
    def __init__(
        self, replayer: Replayer, report: Report, replays: int, retries: int, room: Callable[[], float]
    ) -> None:
        """`room` is what is left to the end of the grace, once the last replays of all cases are paid for."""
        self.kind = type(report.symptom)
        self.is_sure = False  # it is replayed even with no room
        self._room = room
        self._is_judged = False
        self._replayer = replayer
        self._session = replayer.session
        self._report = report
        self._traces = sorted(report.traces, key=lambda trace: len(trace.steps))
        self._replays = replays
        self._retries = retries
        self._was_cut_off = False  # before it had a fair trial
        self._misses = 0  # replays of whole traces that did not show it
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
    def final_cost(self) -> float:
        is_owed = self._shortener and not self._is_judged
        return self._replayer.cost_of_confirming(min(self.length, SHORT), self._replays) if is_owed else 0

    def _can_afford(self, length: int) -> bool:
        """One replay, and the last ones that its success would call for."""
        last = self._replayer.cost_of_confirming(min(length, SHORT), self._replays)
        return self._room() >= self._replayer.cost(length) + last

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
        credit = min((self._replays + 1) * self._replayer.cost(self.length), self._room()) if goal else 0
        self._shortener.shorten(lambda: self.length <= goal or meter.spent - began >= max(share, credit))

    def judge(self) -> Diagnosis | None:
        self._is_judged = True
        if self._shortener is None and self._was_cut_off:
            return self._unreplayed()
        if self._shortener is None:
            which = "its trace" if len(self._traces) == 1 else f"{min(self._misses, len(self._traces))} of its traces"
            evidence = f"It did not show again in {self._misses} replays of {which}, so chance or the device caused it."
            return self._unconfirmed("pruned", evidence, self._traces[0], self._misses)
        best = self._shortener.best
        faithful = self._attempt(self._faithful(moves_of(best))) if self._approximations(best) else best
        return self._verify(faithful) if faithful else self._find_culprit(best)

    def _attempt(self, moves: Sequence[Move], *, afresh: bool = False) -> Trace | None:
        trace = self._replayer.run(moves, afresh=afresh)
        seq = self._report.symptom.shown_at(trace)
        return None if seq is None else replace(trace, steps=trace.steps[: seq + 1])

    def _guess(self) -> Trace | None:
        """Guesses may cost twice what the shortest trace does."""
        longest = len(self._traces[0].steps) - 1
        allowance = 2 * longest
        guesses = [guess for guess in slicing.guesses(self._traces, self._report.symptom) if len(guess) < longest]
        for guess in _spread(guesses, _MAX_GUESSES):
            if (allowance := allowance - len(guess) - 1) < 0 or not (self.is_sure or self._can_afford(len(guess))):
                break
            if found := self._attempt(guess):
                return found
        return None

    def _replay_whole(self, most: int) -> Trace | None:
        """7.7: the app may not be deterministic, so every trace has its turn, and then again."""
        for trace in itertools.islice(itertools.cycle(self._traces), self._misses, most):
            if self._misses >= _SURE_RETRIES and self._session.meter.exhausted:
                break
            if not self._can_afford(len(trace.steps) - 1) and (self._misses or not self.is_sure):
                self._was_cut_off = not self._misses
                break
            if found := self._attempt(moves_of(trace), afresh=True):
                return found
            self._misses += 1
        return None

    def _made_faithful(self, found: Trace) -> Trace | None:
        """Before shortening, which could cut a step that only real input needs. Failing that, other traces."""
        if not self._approximations(found):
            return found
        others = (trace for trace in self._traces if not self._session.meter.exhausted or trace is self._traces[0])
        attempts = (self._attempt(self._faithful(moves_of(trace))) for trace in itertools.chain([found], others))
        return next(filter(None, attempts), None)

    def _verify(self, best: Trace) -> Diagnosis:
        """Step 2: the exported flow, from a wiped app."""
        assert self._shortener is not None
        flow = write_flow(self._session, best, self._report.symptom, self._report.title)
        # With no room for all its runs, a flow is run only until it has shown the bug.
        is_hurried = self.length > SHORT and self._room() < self._replays * self._replayer.cost(self.length)
        hits, tries, pictured, miss = confirm(
            self._session, flow, best, self._report.symptom, self._replays, hurried=is_hurried
        )
        steps = len(best.steps) - 1
        verdict: Verdict
        if hits == tries or (hits and not self._report.symptom.assertion(best)):
            verdict, evidence = "verified", f"With real input, the flow showed it in {hits} of {tries} runs."
        else:
            # A crash did happen, whatever the flow does. A screen that was wrong may only have been slow.
            verdict = "likely-false" if self._report.symptom.assertion(best) else "likely-bug"
            evidence = (
                f"A replay with real input showed it, but the exported flow in only {hits} of {tries} runs ({miss}). "
                "It may depend on timing."
            )
        if (found_with := len(self._traces[0].steps) - 1) > steps:
            evidence += f" Shortened from {found_with} steps to {steps}."
        evidence += " Every step is needed." if self._shortener.is_minimal else " The budget cut shortening off."
        return Diagnosis(verdict, evidence, flow, steps, pictured or best, hits, tries)

    def _find_culprit(self, best: Trace) -> Diagnosis:
        """Step 3. The last steps are the likeliest, and an action that has only one form cannot be the culprit."""
        moves, suspects = moves_of(best), self._approximations(best)
        for index in reversed(suspects):
            if not self._attempt([*moves[:index], *self._faithful([moves[index]]), *moves[index + 1 :]]):
                evidence = (
                    f"It shows only if step {index + 1}, {moves[index]}, calls the app directly. "
                    "With real input for that one step it vanishes, so a user cannot cause it this way."
                )
                return self._unconfirmed("pruned", evidence, best, 1)
        evidence = (
            f"It shows when steps {', '.join(str(index + 1) for index in suspects)} call the app directly, and not "
            "when all are real input; but real input for any one of them alone does not make it vanish."
        )
        return self._unconfirmed("likely-false", evidence, best, 1)

    def _unreplayed(self) -> Diagnosis | None:
        faithful = [trace for trace in self._traces if not self._approximations(trace)]
        if self.kind is not Crash or not faithful:
            return None
        evidence = "Real input caused it during the search, but the budget left no time to replay or shorten it."
        return self._unconfirmed("likely-bug", evidence, faithful[0], 0)

    def _unconfirmed(self, verdict: Verdict, evidence: str, trace: Trace, tries: int) -> Diagnosis:
        flow = write_flow(self._session, trace, self._report.symptom, self._report.title)
        return Diagnosis(verdict, evidence, flow, len(trace.steps) - 1, trace, 0, tries)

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
