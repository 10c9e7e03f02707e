"""The strategy's dealings with forms: when one is filled, with what, and when it is submitted or opened again."""

from collections import Counter
from collections.abc import Callable
from random import Random

from droidsweep.ape import forms
from droidsweep.ape.agenda import Agenda
from droidsweep.ape.experience import Experience, is_sound
from droidsweep.ape.screen import Screen, Subject
from droidsweep.gui.actions import Scroll, SetText, Tap
from droidsweep.replay.inputs import Style
from droidsweep.replay.options import Option

MAX_REOPENINGS = 4

Choice = tuple[Option, Style | None]


class Clerk:
    def __init__(
        self,
        experience: Experience,
        agenda: Agenda,
        can: Callable[[Screen, Option], bool],
        rng: Random,
        *,
        can_type: bool,
    ) -> None:
        self._experience = experience
        self._agenda = agenda
        self._can = can
        self._rng = rng
        self._can_type = can_type
        self._reopened: Counter[Subject] = Counter()
        self.restart()

    def restart(self) -> None:
        self._filling: forms.Filling | None = None
        self._opened: tuple[Subject, Screen] | None = None  # the last form, and the tap that led to it
        self._changed: set[tuple[str, str]] = set()  # the windows with a first visit since they were last submitted

    def observe_tap(self, tapped: Subject, source: Screen, target: Screen) -> None:
        if forms.opens(source, target):
            self._opened = tapped, target
        if tapped in map(source.subject, forms.submit_buttons(source)):
            self._changed.discard(source.window)

    def visit(self, screen: Screen, option: Option) -> Choice | None:
        """Takes an unvisited option."""
        subject = screen.subject(option)
        if option.kind == SetText.kind:
            return self.fill(screen, option, forms.untried_style(self._experience, subject))
        if option.position is not None and option.kind != Scroll.kind:
            self._changed.add(screen.window)
        return self.submit(screen, option, fill=forms.confirms(subject))

    def confirm_changes(self, screen: Screen) -> Choice | None:
        """Departure: what was chosen in a dialog or form takes effect only with its OK, though that is visited."""
        if screen.window not in self._changed:
            return None
        self._changed.remove(screen.window)
        button = next((option for option in forms.submit_buttons(screen) if self._can(screen, option)), None)
        return self.submit(screen, button, fill=True) if button else None

    def reopen(self, screen: Screen) -> Choice | None:
        """Departure: a form that closed is probed to the end at once, as no later path may lead to it again."""
        if self._opened is None:
            return None
        opener, form = self._opened
        if self._reopened[opener] >= MAX_REOPENINGS or form.content.fields.keys().isdisjoint(self._agenda.on(form)):
            self._opened = None
            return None
        option = next((option for option, subject in screen.content.subjects.items() if subject == opener), None)
        if option is None or not forms.opens(screen, form) or not self._can(screen, option):
            return None
        self._reopened[opener] += 1
        return option, None

    def fill(self, screen: Screen, field: Option, style: Style | None) -> Choice | None:
        self._filling = forms.Filling(screen, {field: style or Style.VALID})
        return self.go_on(screen)

    def fill_all(self, screen: Screen) -> Choice | None:
        fields = list(screen.content.fields)[: forms.MAX_FILLS]
        self._filling = forms.Filling(screen, dict.fromkeys(fields, Style.VALID))
        return self.go_on(screen)

    def submit(self, screen: Screen, option: Option, *, fill: bool) -> Choice | None:
        """Takes the option, after filling the form if that is wanted or if it would crash as it stands."""
        if is_sound(screen) or not self._can_type:
            return option, None
        if (fill and option.kind == Tap.kind) or self._experience.is_fatal(screen, option, sound=False):
            self._filling = forms.Filling(screen, {}, option)
            return self.go_on(screen)
        return option, None

    def go_on(self, screen: Screen) -> Choice | None:
        """With the form that is being filled, if there is one."""
        if self._filling is None or self._filling.done:
            return None
        return self._filling.next(screen, lambda option: self._can(screen, option), self._rng)
