"""The part of a `Comparison` that Genie and Odin share: from two shortened runs to evidence."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from droidsweep.execute.oracle import Difference, SetAside
from droidsweep.techniques.contrast import identity
from droidsweep.techniques.contrast.claims import Contrast
from droidsweep.techniques.contrast.explanations import explanation
from droidsweep.techniques.contrast.trials import Trials

Identify = Callable[[Contrast], str]


@dataclass(frozen=True, kw_only=True)
class FunctionalBug(Difference):
    contrast: Contrast

    def is_same_bug(self, other: Difference) -> bool:
        return isinstance(other, FunctionalBug) and identity.is_same_bug(self.contrast, other.contrast)


class ContrastComparison(ABC):
    def __init__(self, trials: Trials, identify: Identify) -> None:
        self._trials = trials
        self._identify = identify

    @abstractmethod
    def contrast(self, kept: Sequence[range]) -> Contrast:
        """The run with only these parts, beside its usual run. Raises `SetAside` if that is no bug."""

    def repeats(self, other: Difference) -> bool:
        return False  # only shortening tells

    def evidence(self, kept: Sequence[range]) -> FunctionalBug:
        found = self.contrast(kept)
        if reason := explanation(found, self._trials):
            raise SetAside(reason)
        found = self._trials.with_plainest_trigger(found)
        usual_position, position = found.positions
        return FunctionalBug(
            trace=found.deviant.trace,
            title=found.title,
            kind="functional",
            severity=found.severity,
            explanation=found.explanation,
            assertion=found.assertion or "",
            position=position,
            finding=self._identify(found),
            scenario=self._trials.scenario(found.deviant.moves),
            control=found.usual.trace,
            control_scenario=self._trials.scenario(found.usual.moves),
            control_position=usual_position,
            causes=tuple(index + 1 for index in found.causes),
            contrast=found,
        )
