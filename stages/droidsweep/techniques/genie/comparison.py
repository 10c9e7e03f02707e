"""Replays a violation with fewer loops in its seed and its insertion, to shorten it. The paper does not."""

from collections.abc import Sequence

from droidsweep.execute.oracle import SetAside
from droidsweep.gui.diff import reference_edits
from droidsweep.techniques.contrast.claims import Contrast
from droidsweep.techniques.contrast.comparison import ContrastComparison, Identify
from droidsweep.techniques.contrast.identity import finding_id, symptom
from droidsweep.techniques.contrast.trials import Trials
from droidsweep.techniques.genie.control import dependence, may_be_independent
from droidsweep.techniques.genie.effects import Effects
from droidsweep.techniques.genie.oracle import Mutant, Violation, judge


class GenieComparison(ContrastComparison):
    def __init__(self, found: Contrast, trials: Trials, identify: Identify = finding_id) -> None:
        super().__init__(trials, identify)
        self._run, self._symptom, self._effects = found.deviant, symptom(found), Effects()
        self._inserted = range(found.causes[0], found.causes[-1] + 1)
        # Only whole loops can go, and none that holds just a part of the insertion.
        inserted = set(self._inserted)
        self._loops = [loop for loop in self._run.loops if set(loop) < inserted or not set(loop) & inserted]
        self._mutants: dict[tuple[range, ...], Mutant] = {}
        self._found = Mutant(found.usual, found.deviant, self._inserted.start, len(self._inserted))

    def start(self) -> list[range]:
        run, loops = self._run, self._loops
        violation = self._violation(self._found, self._effects)
        if reason := violation and dependence(self._found, violation, self._trials):  # most reports end here
            raise SetAside(reason)
        needed = [
            loop for loop in loops if not run.only_looks(loop) or loop.start in self._inserted or loop.stop == len(run)
        ]
        for kept in needed, loops:
            if self.shows(kept):
                return kept
        raise SetAside("it did not happen again")

    def shows(self, kept: Sequence[range]) -> bool:
        moves, inserted = self._run.moves, self._inserted
        indices = self._run.without(loop for loop in self._loops if loop not in kept)
        length = sum(index in inserted for index in indices)
        seed = self._trials.run([moves[index] for index in indices if index not in inserted]) if length else None
        if seed is None or (mutated := self._trials.run([moves[index] for index in indices])) is None:
            return False
        pivot = sum(index < inserted.start for index in indices)
        mutant = self._mutants[tuple(kept)] = Mutant(seed, mutated, pivot, length)
        violation = self._violation(mutant, self._effects)  # a part of an independent insertion may be dependent
        return violation is not None and dependence(mutant, violation, self._trials) is None

    def contrast(self, kept: Sequence[range]) -> Contrast:
        """The difference that is reported is apted's."""
        mutant = self._mutants[tuple(kept)]
        violation = self._violation(mutant, Effects(reference_edits)) or self._violation(mutant, self._effects)
        assert violation is not None
        return mutant.contrast(violation)

    def _violation(self, mutant: Mutant, effects: Effects) -> Violation | None:
        alike = (v for v in judge(mutant, effects) if symptom(mutant.contrast(v)) == self._symptom)
        return next((violation for violation in alike if may_be_independent(mutant, violation)), None)
