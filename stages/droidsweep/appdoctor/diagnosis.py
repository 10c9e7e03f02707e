"""Section 5.3, figure 4: decides whether a report is a bug, and hands back its shortest reproducer."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from droidsweep.appdoctor import slicing
from droidsweep.appdoctor.moves import Move, in_form, moves_of
from droidsweep.appdoctor.replayer import Replayer
from droidsweep.appdoctor.reproducer import confirm, write_flow
from droidsweep.appdoctor.shortening import SHORT, Shortener
from droidsweep.base.budget import Meter
from droidsweep.gui.actions import Fidelity
from droidsweep.gui.trace import Trace
from droidsweep.replay.session import Session
from droidsweep.replay.symptom import Symptom

Verdict = Literal["verified", "likely-bug", "likely-false", "pruned", "device-limit"]

_SURE_RETRIES = 3  # made even when the budget is spent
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


def diagnose(session: Session, reports: Sequence[Report], *, replays: int = 3, retries: int = 6) -> list[Diagnosis]:
    """Only shortening gives way to the session's budget: every report is replayed and gets its verdict."""
    replayer = Replayer(session)
    cases = [_Case(replayer, report, replays, retries) for report in reports]
    for case in cases:
        case.reproduce()
    for _ in range(2):  # the second round hands out what the first left over
        _share_out(cases, session.meter)
    return [case.judge() for case in cases]


def _share_out(cases: Sequence["_Case"], meter: Meter) -> None:
    """The shortest go first, as they finish early and leave their share to the others."""
    waiting = sorted((case for case in cases if case.can_shrink), key=lambda case: case.length)
    for done, case in enumerate(waiting):
        left = meter.budget.amount - meter.spent if meter.budget else float("inf")
        share = (left - sum(other.final_cost for other in cases)) / (len(waiting) - done)
        case.shorten(share)


class _Case:
    def __init__(self, replayer: Replayer, report: Report, replays: int, retries: int) -> None:
        self._replayer = replayer
        self._session = replayer.session
        self._report = report
        self._traces = sorted(report.traces, key=lambda trace: len(trace.steps))
        self._replays = replays
        self._retries = retries
        self._misses = 0  # replays of whole traces that did not show it
        self._shortener: Shortener | None = None

    @property
    def length(self) -> int:
        return len(self._shortener.moves) if self._shortener else 0

    @property
    def can_shrink(self) -> bool:
        return self._shortener is not None and not self._shortener.is_minimal

    @property
    def final_cost(self) -> float:
        """Pictures make the first of the last replays cost about twice as much."""
        return (self._replays + 1) * self._replayer.cost(min(self.length, SHORT)) if self._shortener else 0

    def reproduce(self) -> None:
        """Step 1. Departure: slices and faithful forms are tried first, as a success there settles more for less."""
        if found := self._guess() or self._retry():
            self._shortener = Shortener(self._made_faithful(found) or found, self._attempt)

    def shorten(self, share: float) -> None:
        assert self._shortener is not None
        meter, began = self._session.meter, self._session.meter.spent
        # A long trace is shortened even past the budget, for as much as its last replays would cost as it is.
        credit = (self._replays + 1) * self._replayer.cost(self.length)
        self._shortener.shorten(lambda: meter.spent - began >= (max(share, credit) if self.length > _LONG else share))

    def judge(self) -> Diagnosis:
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
            if (allowance := allowance - len(guess) - 1) < 0:
                break
            if found := self._attempt(guess):
                return found
        return None

    def _retry(self) -> Trace | None:
        """7.7: the app may not be deterministic, so every trace has its turn, and then again."""
        for trace in itertools.islice(itertools.cycle(self._traces), self._retries):
            if self._misses >= _SURE_RETRIES and self._session.meter.exhausted:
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
        hits, tries, pictured, miss = confirm(self._session, flow, best, self._report.symptom, self._replays)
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
