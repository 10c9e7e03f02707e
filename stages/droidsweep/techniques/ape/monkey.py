"""The baseline: like Monkey it keeps no model, but it has APE's options, text, fuzzing and restarts."""

from random import Random

from droidsweep.device.port import Profile
from droidsweep.gui.actions import Action, BoundAction, Fidelity, Reset
from droidsweep.gui.trace import Observation, Step
from droidsweep.screens.inputs import Inputs
from droidsweep.screens.options import bind, options
from droidsweep.techniques.ape.fuzz import FUZZ_RATE, fuzz_actions
from droidsweep.techniques.ape.policy import TRACE_LENGTHS


class MonkeyPolicy:
    fidelity = Fidelity.FAITHFUL

    def __init__(self, rng: Random, profile: Profile) -> None:
        self._rng = rng
        self._profile = profile
        self._inputs = Inputs(rng)
        self._steps_left = 0
        self._queued: list[Action] = []

    def observe(self, step: Step) -> None:
        self._steps_left -= 1
        if isinstance(step.action, Reset):
            self._steps_left, self._queued = self._rng.randint(*TRACE_LENGTHS), []

    def choose(self, observation: Observation) -> BoundAction | None:
        assert observation.tree is not None
        if self._steps_left <= 0:
            return None
        if not self._queued and self._rng.random() < FUZZ_RATE:
            self._queued = fuzz_actions(self._rng, self._profile)
        if self._queued:
            return BoundAction(self._queued.pop(0))
        choices = options(observation.tree, self._profile)
        return bind(self._rng.choice(choices), observation.tree, self._inputs) if choices else None
