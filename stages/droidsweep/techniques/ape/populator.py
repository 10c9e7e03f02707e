"""Fills the app with data at the start of a trace: submits each known form with valid text, and deletes nothing."""

from collections import Counter, deque
from random import Random

from droidsweep.gui.actions import Reset, Tap
from droidsweep.gui.trace import Step
from droidsweep.screens.options import BACK, Option, option_taken
from droidsweep.screens.purpose import Purpose
from droidsweep.techniques.ape import forms, heuristics
from droidsweep.techniques.ape.form_filler import Choice
from droidsweep.techniques.ape.screen import OptionFilter, Screen, Subject
from droidsweep.techniques.ape.screen_graph import ScreenGraph

FIRST_VISIT_SHARE = 0.15  # a trace found little if a smaller share of its steps were first visits
LEAST_STEPS = 40  # a shorter trace is not judged
PAUSE = 3  # ordinary traces between two populated ones
MAX_STEPS = 120
MAX_FILLINGS = 2  # of one form, which many rows or screens may open
MAX_PASSES = 8  # over one widget, on the way to forms
MAX_BACKS = 3  # in a row


class Populator:
    def __init__(self, screens: ScreenGraph, is_safe: OptionFilter, rng: Random) -> None:
        self._screens = screens
        self._is_safe = is_safe
        self._rng = rng
        self._forms: dict[Subject, forms.Form] = {}  # by the tap that brings it up
        self._recent: deque[Screen] = deque(maxlen=3)
        self._visited: set[Subject] = set()
        self._steps = self._first_visits = self._pause = 0
        self._found_little = False
        self._chosen: Counter[Subject] = Counter()  # in this trace
        self._filled: Counter[forms.Form | None] = Counter()
        self._seen_with_data: set[str] = set()  # the pages shown since populating ended
        self._backs = 0
        self._has_added = False  # by the last step
        self.is_active = False
        self.has_run = False  # in this trace
        self.has_opened_form = False  # by the last step, and it is to be filled

    def observe(self, step: Step, source: Screen | None, target: Screen | None) -> None:
        self.has_opened_form = False
        if isinstance(step.action, Reset):
            if self._steps >= LEAST_STEPS:
                self._found_little = self._first_visits < FIRST_VISIT_SHARE * self._steps
            self._steps = self._first_visits = 0
            return
        self._steps += 1
        if target and not self.is_active:
            self._seen_with_data.add(target.page)
        if source is None:
            return
        self._recent.append(source)
        if step.position is None:
            return
        option = option_taken(step)
        subject = source.subject(option)
        self._first_visits += subject not in self._visited
        self._visited.add(subject)
        if option.kind != Tap.kind or target is None or not forms.is_form(target, step.after.tree):
            return
        # A form that was on a recent screen was not opened by this tap: a picker has closed over it.
        if all(forms.has_new_field(earlier, target) for earlier in self._recent):
            self._forms[subject] = forms.form_of(target)
        if self.is_active and subject in self._forms and self._filled[form := self._forms[subject]] < MAX_FILLINGS:
            self._filled[form] += 1
            self.has_opened_form = True

    def restart(self) -> None:
        is_due = self._found_little and self._forms and self._pause <= 0
        self.is_active = self.has_run = bool(is_due and heuristics.POPULATE)
        self._pause = PAUSE if self.is_active else self._pause - 1
        self._chosen.clear()
        self._filled.clear()
        self._seen_with_data.clear()
        self._backs = 0

    def next(self, screen: Screen) -> Option | None:
        """None ends the populating."""
        option = self._choose(screen) if self._steps < MAX_STEPS else None
        if option:
            self._chosen[screen.subject(option)] += 1
        else:
            self.is_active = False
            self._chosen.clear()
        return option

    def revisit_page(self, screen: Screen) -> Choice | None:
        """After populating, a step towards a page that has not been seen with the data."""
        if not self.has_run or not (option := self._screens.first_step(screen, self._needs_revisit, self._may_pass)):
            return None
        self._chosen[screen.subject(option)] += 1
        return option, None

    def _needs_revisit(self, screen: Screen) -> bool:
        return not screen.is_popup and screen.page not in self._seen_with_data

    def _choose(self, screen: Screen) -> Option | None:
        has_added, self._has_added = self._has_added, False
        if taps := self._adding_taps(screen) or (self._accepting_taps(screen) if has_added else []):
            option, self._backs = self._rng.choice(taps), 0
            self._has_added = not screen.is_popup and _adds(screen, screen.subject(option))
            return option
        if way := self._screens.first_step(screen, self._adding_taps, self._may_pass):
            return way
        self._backs += 1
        return BACK if self._backs <= MAX_BACKS and self._is_safe(screen, BACK) else None

    def _adding_taps(self, screen: Screen) -> list[Option]:
        """The untaken taps that open a known form or add something."""
        return [
            option
            for option, subject in screen.taps.items()
            if not self._chosen[subject]
            if (subject in self._forms and not subject.does(Purpose.RETREAT)) or _adds(screen, subject)
            if self._filled[self._forms.get(subject)] < MAX_FILLINGS and self._is_safe(screen, option)
        ]

    def _accepting_taps(self, screen: Screen) -> list[Option]:
        """The taps that accept a camera, picker or question that an Add button has opened."""
        taps = screen.taps if screen.is_popup and not screen.content.fields else {}
        return [
            tap for tap, subject in taps.items() if not subject.does(Purpose.RETREAT) and self._is_safe(screen, tap)
        ]

    def _may_pass(self, screen: Screen, option: Option) -> bool:
        subject = screen.subject(option)
        is_harmful = option.kind == Tap.kind and subject.does(Purpose.DELETE)
        return not is_harmful and self._chosen[subject] < MAX_PASSES and self._is_safe(screen, option)


def _adds(screen: Screen, subject: Subject) -> bool:
    """Whether it is an Add button outside a form. In a form, such a button only submits it."""
    return not screen.content.fields and subject.does(Purpose.ADD)
