"""Chooses the few steps that come between two checks. It favours what is rare and what may change the app's data."""

from collections import Counter
from random import Random

from droidsweep.base.heuristics import heuristic
from droidsweep.device.port import Profile
from droidsweep.gui.actions import BoundAction, Fidelity, SetText
from droidsweep.gui.trace import Observation, Step
from droidsweep.gui.tree import Flag, Tree
from droidsweep.screens.inputs import Inputs, Style
from droidsweep.screens.options import Option, bind, supports
from droidsweep.screens.purpose import Purpose
from droidsweep.techniques.ape.screen import Subject, screen_of

_CHANGES = Purpose.SUBMIT | Purpose.ADD | Purpose.DELETE | Purpose.CHANGE
_CHANGE_WEIGHT = 4
_SUBMIT_RATE = 0.5  # straight after an edit
_STYLES = {Style.VALID: 4, Style.EMPTY: 3, Style.REPEATED: 2, Style.MALFORMED: 1, Style.UNICODE: 1, Style.HUGE: 1}

CHANGE_DATA = heuristic("rules.change-data", "Between checks, prefer steps that change data, and submit edits.")


class NearbyPolicy:
    fidelity = Fidelity.FAITHFUL

    def __init__(self, rng: Random, profile: Profile) -> None:
        self._rng, self._profile, self._inputs = rng, profile, Inputs(rng)
        self._taken: Counter[str] = Counter()  # by the family of the widget
        self._has_edited = False

    def observe(self, step: Step) -> None:
        self._has_edited = isinstance(step.action, SetText)

    def choose(self, observation: Observation) -> BoundAction | None:
        tree = observation.tree
        assert tree is not None
        offered = screen_of(observation.activity, tree).content.subjects
        subjects = {option: subject for option, subject in offered.items() if supports(self._profile, option.kind)}
        submits = {option: subject for option, subject in subjects.items() if subject.does(Purpose.SUBMIT)}
        if submits and self._has_edited and self._rng.random() < _SUBMIT_RATE and CHANGE_DATA:
            subjects = submits
        if not subjects:
            return None
        alike = Counter(subject.family for subject in subjects.values())
        weights = [self._weight(tree, *each) / alike[each[1].family] ** 0.5 for each in subjects.items()]
        (option,) = self._rng.choices(list(subjects), weights)
        self._taken[subjects[option].family] += 1
        return bind(option, tree, self._inputs, self._rng.choices(list(_STYLES), list(_STYLES.values()))[0])

    def _weight(self, tree: Tree, option: Option, subject: Subject) -> float:
        is_input = option.position is not None and tree[option.position].has(Flag.EDITABLE | Flag.CHECKABLE)
        is_favoured = (is_input or subject.does(_CHANGES)) and CHANGE_DATA.is_on
        return float((_CHANGE_WEIGHT if is_favoured else 1) / (1 + self._taken[subject.family]) ** 0.5)
