"""Once a trace has found little, the next one opens by filling the app with data: each known form once, validly.

Departure: APE mixes all actions in every trace, so a delete, a switch or a malformed text mostly takes back what would
have opened the rest of the app.
"""

from collections import Counter, deque
from collections.abc import Callable
from random import Random

from droidsweep.ape import forms
from droidsweep.ape.screen import Screen, Subject
from droidsweep.ape.signposts import Signposts
from droidsweep.gui.actions import Reset, Tap
from droidsweep.gui.trace import Step
from droidsweep.gui.tree import Tree
from droidsweep.replay.inputs import content_of
from droidsweep.replay.options import BACK, Option, option_taken

DRY_BELOW = 0.15  # the part of a trace's steps that were first visits
LEAST_STEPS = 40  # a trace that crashed sooner says nothing of that
PAUSE = 3  # traces between two, which leaves most of the budget to careless use
MAX_STEPS = 120
MAX_FILLINGS = 2  # of one form, which many rows or screens may open
MAX_PASSES = 8  # over one widget, on the way to forms
MAX_RETREATS = 3  # in a row


class Furnishing:
    def __init__(self, signposts: Signposts, can: Callable[[Screen, Option], bool], rng: Random) -> None:
        self._signposts = signposts
        self._can = can
        self._rng = rng
        self._forms: dict[Subject, forms.Form] = {}  # by the tap that brings it up
        self._recent: deque[Screen] = deque(maxlen=3)
        self._visited: set[Subject] = set()
        self._steps = self._firsts = self._pause = 0
        self._was_dry = False
        self._chosen: Counter[Subject] = Counter()  # in this trace
        self._filled: Counter[forms.Form | None] = Counter()
        self._inspected: set[str] = set()  # the pages shown since it was over
        self._retreats = 0
        self._has_added = False  # by the last step
        self.is_on = False
        self.has_run = False  # in this trace
        self.has_opened_form = False  # by the last step, and it is to be filled

    def observe(self, step: Step, source: Screen | None, target: Screen | None) -> None:
        self.has_opened_form = False
        if isinstance(step.action, Reset):
            if self._steps >= LEAST_STEPS:
                self._was_dry = self._firsts < DRY_BELOW * self._steps
            self._steps = self._firsts = 0
            return
        self._steps += 1
        if target and not self.is_on:
            self._inspected.add(target.page)
        if source is None:
            return
        self._recent.append(source)
        if step.position is None:
            return
        option = option_taken(step)
        subject = source.subject(option)
        self._firsts += subject not in self._visited
        self._visited.add(subject)
        if option.kind != Tap.kind or target is None or not _has_form(target, step.after.tree):
            return
        if all(forms.opens(earlier, target) for earlier in self._recent):  # else a picker has only closed over it
            self._forms[subject] = forms.form_of(target)
        if self.is_on and subject in self._forms and self._filled[form := self._forms[subject]] < MAX_FILLINGS:
            self._filled[form] += 1
            self.has_opened_form = True

    def restart(self) -> None:
        self.is_on = self.has_run = self._was_dry and bool(self._forms) and self._pause <= 0
        self._pause = PAUSE if self.is_on else self._pause - 1
        self._chosen.clear()
        self._filled.clear()
        self._inspected.clear()
        self._retreats = 0

    def next(self, screen: Screen) -> Option | None:
        """None once it is over."""
        option = self._choose(screen) if self._steps < MAX_STEPS else None
        if option:
            self._chosen[screen.subject(option)] += 1
        else:
            self.is_on = False
            self._chosen.clear()
        return option

    def inspect(self, screen: Screen) -> Option | None:
        """Afterwards, a step towards a page that has not been seen with the data."""
        option = self._signposts.towards(screen, self._is_uninspected, self._may_pass) if self.has_run else None
        if option:
            self._chosen[screen.subject(option)] += 1
        return option

    def _is_uninspected(self, screen: Screen) -> bool:
        return not screen.content.title and screen.page not in self._inspected

    def _choose(self, screen: Screen) -> Option | None:
        has_added, self._has_added = self._has_added, False
        if due := self._due(screen) or (self._answers(screen) if has_added else []):
            option, self._retreats = self._rng.choice(due), 0
            self._has_added = not screen.content.title and _adds(screen, screen.subject(option))
            return option
        if way := self._signposts.towards(screen, lambda other: bool(self._due(other)), self._may_pass):
            return way
        self._retreats += 1
        return BACK if self._retreats <= MAX_RETREATS and self._can(screen, BACK) else None

    def _due(self, screen: Screen) -> list[Option]:
        return [
            option
            for option, subject in screen.content.subjects.items()
            if option.kind == Tap.kind and not self._chosen[subject]
            if (subject in self._forms and not forms.retreats(subject)) or _adds(screen, subject)
            if self._filled[self._forms.get(subject)] < MAX_FILLINGS and self._can(screen, option)
        ]

    def _answers(self, screen: Screen) -> list[Option]:
        """To a camera, picker or question that an Add has brought up."""
        subjects = screen.content.subjects.items() if screen.content.title and not screen.content.fields else ()
        return [o for o, it in subjects if o.kind == Tap.kind and not forms.retreats(it) and self._can(screen, o)]

    def _may_pass(self, screen: Screen, option: Option) -> bool:
        subject = screen.subject(option)
        is_harmful = option.kind == Tap.kind and forms.destroys(subject)
        return not is_harmful and self._chosen[subject] < MAX_PASSES and self._can(screen, option)


def _adds(screen: Screen, subject: Subject) -> bool:
    """In a form, such a button only submits it."""
    return not screen.content.fields and forms.creates(subject)


def _has_form(screen: Screen, tree: Tree | None) -> bool:
    """A search box is none: it would only hide rows."""
    positions = (field.position for field in screen.content.fields if field.position is not None)
    return tree is not None and any(content_of(tree, position) != "search" for position in positions)
