"""Fills a form and submits it. Departure: APE types into one field at a time, so few forms ever get through."""

import re
from collections.abc import Callable
from functools import lru_cache
from random import Random

from droidsweep.ape.experience import Experience, styled
from droidsweep.ape.screen import Screen, Subject
from droidsweep.gui.actions import Tap
from droidsweep.replay.inputs import SHARES, Style
from droidsweep.replay.options import BACK, ENTER, Option

Form = frozenset[Subject]  # its fields

PROBES = (Style.VALID, Style.EMPTY, Style.HUGE, Style.MALFORMED)  # every field is submitted once in each
MAX_FILLS = 8

_SUBMITS = re.compile(r"\b(button1|ok|save|done|submit|confirm|apply|yes|log ?in|sign ?in|accept|finish|positive)\b")
_MAY_SUBMIT = re.compile(r"\b(add|create|send|next|continue|set|go|search|insert|rename|update|sign ?up|connect|fab)\b")
_ELSEWHERE = re.compile(r"\b(forgot|need to|already|have an?)\b|\?")  # a link to another form
_CREATES = re.compile(r"\b(add|create|new|fab)\b")
_DISMISSES = re.compile(
    r"\b(button2|cancel|close|dismiss|no|navigate up|back|previous|discard|revert|negative|exit|quit)\b"
)
_DESTROYS = re.compile(r"\b(delete|remove|clear|reset|erase|log ?out|sign ?out)\b")


@lru_cache(maxsize=4096)
def _words(subject: Subject) -> str:
    return _spaced(f"{subject.widget_id} {subject.member}")


def _spaced(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).lower()


@lru_cache(maxsize=4096)
def _submits(subject: Subject) -> bool:
    """Beside a label only the end of an id counts: `login_forgot_password` begins with the name of its screen."""
    if len(subject.member) < 2:
        return bool(_SUBMITS.search(_words(subject)))
    end = [word for word in _spaced(subject.widget_id).split() if word not in ("button", "btn")][-1:]
    label = _spaced(subject.member)
    return bool(_SUBMITS.search(" ".join([*end, label])) and not _ELSEWHERE.search(label))


@lru_cache(maxsize=4096)
def confirms(subject: Subject) -> bool:
    words = _words(subject)
    return bool(_SUBMITS.search(words) or _MAY_SUBMIT.search(words)) and not dismisses(subject)


@lru_cache(maxsize=4096)
def dismisses(subject: Subject) -> bool:
    return bool(_DISMISSES.search(_words(subject)))


@lru_cache(maxsize=4096)
def destroys(subject: Subject) -> bool:
    return bool(_DESTROYS.search(_words(subject)))


@lru_cache(maxsize=4096)
def creates(subject: Subject) -> bool:
    return bool(_CREATES.search(_words(subject))) and not retreats(subject)


def retreats(subject: Subject) -> bool:
    """Whether its words say that it gives up a screen or data."""
    return dismisses(subject) or destroys(subject)


def submit_buttons(screen: Screen) -> list[Option]:
    return [option for option in screen.content.subjects if is_submit_button(screen, option)]


def is_submit_button(screen: Screen, option: Option) -> bool:
    """Of a dialog or form, and with words that leave no doubt."""
    if option.kind != Tap.kind or not (screen.content.title or screen.content.fields):
        return False
    return _submits(subject := screen.subject(option)) and not retreats(subject)


def opens(source: Screen, target: Screen) -> bool:
    """Whether a field has come up."""
    return not form_of(target) <= form_of(source)


def form_of(screen: Screen) -> Form:
    return frozenset(map(screen.subject, screen.content.fields))


def untried_style(experience: Experience, field: Subject) -> Style | None:
    return next((style for style in PROBES if not experience.tally(styled(field, style)).tries), None)


def probing_style(experience: Experience, field: Subject, rng: Random) -> Style:
    """A style counts for less the more it was typed there, as every pass over the form types a valid text."""
    tallies = {style: experience.tally(styled(field, style)) for style in SHARES}
    tallies[Style.REPEATED] = tallies[Style.VALID]  # the log cannot tell them apart
    style = rng.choices(list(SHARES), [SHARES[style] / (1 + tallies[style].tries) ** 0.5 for style in SHARES])[0]
    return Style.VALID if tallies[style].crashes else style


class Filling:
    """One pass over a form. Widgets are found anew at each step, since typing can add some and enable others."""

    def __init__(self, screen: Screen, styles: dict[Option, Style], submit: Option | None = None) -> None:
        """Fields in `styles` get that style, and other unsound ones a valid text. `submit` is guessed if None."""
        fields = screen.content.fields
        unsound = [field for field, style in fields.items() if style is not Style.VALID][:MAX_FILLS]
        wanted = dict.fromkeys(unsound, Style.VALID) | styles
        self._todo = [(index, wanted[field]) for index, field in enumerate(fields) if field in wanted]
        self._submit = submit and screen.subject(submit)
        self._window = (screen.activity, bool(screen.content.title))
        self.done = False

    def next(self, screen: Screen, can: Callable[[Option], bool], rng: Random) -> tuple[Option, Style | None] | None:
        """None if the form has gone, or nothing that `can` be done submits it."""
        fields = list(screen.content.fields)
        if not fields or (screen.activity, bool(screen.content.title)) != self._window:
            self.done = True
            return None
        while self._todo:
            index, style = self._todo.pop(0)
            if index < len(fields):
                return fields[index], style
        self.done = True
        named = [option for option in screen.content.subjects if screen.subject(option) == self._submit]
        submit = named[0] if named else _guess_submit(screen, can, rng)
        return (submit, None) if submit else None


def _guess_submit(screen: Screen, can: Callable[[Option], bool], rng: Random) -> Option | None:
    """A button whose words confirm, else any button, the keyboard's action key, or Back, on which many editors save."""
    weights = {ENTER: 1.0, BACK: 0.2 if screen.content.title else 1.0}
    for option, subject in screen.content.subjects.items():
        if option.kind == Tap.kind and not retreats(subject):
            weights[option] = 3 if "Button" in subject.family else 0.3
            if confirms(subject):
                weights[option] = 300 if _submits(subject) else 20
    possible = list(filter(can, weights))
    return rng.choices(possible, [weights[option] for option in possible])[0] if possible else None
