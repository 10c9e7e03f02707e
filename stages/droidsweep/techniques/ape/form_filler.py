"""Fills forms, submits them and opens them again."""

from collections import Counter
from random import Random
from typing import NamedTuple

from droidsweep.gui.actions import Scroll, SetText, Tap
from droidsweep.screens.inputs import Style
from droidsweep.screens.options import Option
from droidsweep.screens.purpose import Purpose
from droidsweep.techniques.ape import forms, heuristics
from droidsweep.techniques.ape.screen import OptionFilter, Screen, Subject
from droidsweep.techniques.ape.stats import ActionStats
from droidsweep.techniques.ape.unvisited import Unvisited

MAX_FIELDS = 8  # that are filled in one go
MAX_REOPENINGS = 4

Choice = tuple[Option, Style | None]  # the style is that of the text to type


class _Plan(NamedTuple):
    screen: Screen  # on which filling began
    fields: list[tuple[int, Style]]  # still to fill, by index: typing can add widgets, and so move the fields
    submit: Subject | None  # guessed if None


class FormFiller:
    def __init__(
        self, stats: ActionStats, unvisited: Unvisited, may_take: OptionFilter, rng: Random, *, can_type: bool
    ) -> None:
        self._stats = stats
        self._unvisited = unvisited
        self._may_take = may_take
        self._rng = rng
        self._can_type = can_type
        self._reopenings: Counter[Subject] = Counter()
        self.restart()

    def restart(self) -> None:
        self._plan: _Plan | None = None
        self._last_form: tuple[Subject, Screen] | None = None  # the tap that opened it, and its screen
        self._changed: set[tuple[str, str]] = set()  # the windows with a first visit since they were last submitted

    def observe_tap(self, tapped: Subject, source: Screen, target: Screen) -> None:
        if forms.has_new_field(source, target):
            self._last_form = tapped, target
        if tapped in map(source.subject, forms.submit_buttons(source)):
            self._changed.discard(source.window)

    def visit(self, screen: Screen, option: Option) -> Choice | None:
        """Takes an unvisited option."""
        subject = screen.subject(option)
        if option.kind == SetText.kind:
            return self.fill(screen, option, forms.untried_style(self._stats, subject) or Style.VALID)
        if option.position is not None and option.kind != Scroll.kind:
            self._changed.add(screen.window)
        return self.take(screen, option, fill=subject.does(Purpose.CONFIRM))

    def submit_changes(self, screen: Screen) -> Choice | None:
        if screen.window not in self._changed:
            return None
        self._changed.remove(screen.window)
        button = next((option for option in forms.submit_buttons(screen) if self._may_take(screen, option)), None)
        return self.take(screen, button, fill=True) if button else None

    def reopen(self, screen: Screen) -> Choice | None:
        if self._last_form is None:
            return None
        opener, form = self._last_form
        is_done = form.content.fields.keys().isdisjoint(self._unvisited.on(form))
        if is_done or self._reopenings[opener] >= MAX_REOPENINGS:
            self._last_form = None
            return None
        option = screen.option_for(opener)
        if option is None or not forms.has_new_field(screen, form) or not self._may_take(screen, option):
            return None
        self._reopenings[opener] += 1
        return option, None

    def fill(self, screen: Screen, field: Option, style: Style) -> Choice | None:
        """Fills the form with that style of text in this field, and submits it."""
        return self._begin(screen, {field: style}) if heuristics.FILL_FORM else (field, style)

    def fill_all(self, screen: Screen) -> Choice | None:
        return self._begin(screen, dict.fromkeys(list(screen.content.fields)[:MAX_FIELDS], Style.VALID))

    def take(self, screen: Screen, option: Option, *, fill: bool) -> Choice | None:
        """Takes the option. It fills the form first if asked to, or if the option crashes on an invalid form."""
        if screen.has_valid_fields or not self._can_type:
            return option, None
        should_fill = (fill and option.kind == Tap.kind) or self._stats.is_known_to_crash(screen, option, valid=False)
        if should_fill and heuristics.FILL_FORM:
            return self._begin(screen, {}, screen.subject(option))
        return option, None

    def _begin(self, screen: Screen, styles: dict[Option, Style], submit: Subject | None = None) -> Choice | None:
        """Fields in `styles` get that style, and other invalid fields a valid text."""
        fields = screen.content.fields
        invalid = [field for field, style in fields.items() if style is not Style.VALID][:MAX_FIELDS]
        wanted = dict.fromkeys(invalid, Style.VALID) | styles
        self._plan = _Plan(screen, [(i, wanted[field]) for i, field in enumerate(fields) if field in wanted], submit)
        return self.next(screen)

    def next(self, screen: Screen) -> Choice | None:
        """The next field of the form that is being filled, and then its submit button."""
        plan, self._plan = self._plan, None
        fields = list(screen.content.fields)
        if not plan or not fields or screen.activity != plan.screen.activity or screen.is_popup != plan.screen.is_popup:
            return None
        while plan.fields:
            index, style = plan.fields.pop(0)
            if index < len(fields):
                self._plan = plan
                return fields[index], style
        submit = screen.option_for(plan.submit) or forms.guess_submit(self._stats, screen, self._may_take, self._rng)
        return (submit, None) if submit else None
