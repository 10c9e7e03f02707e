"""Recognises forms and the roles of buttons, and picks the style of text for a field."""

import re
from functools import lru_cache
from random import Random

from droidsweep.gui.actions import Tap
from droidsweep.screens.inputs import SHARES, Style
from droidsweep.screens.options import BACK, ENTER, Option
from droidsweep.techniques.ape.screen import OptionFilter, Screen, Subject
from droidsweep.techniques.ape.stats import ActionStats, styled

Form = frozenset[Subject]  # its fields

PROBES = (Style.VALID, Style.EMPTY, Style.HUGE, Style.MALFORMED)  # every field is submitted once in each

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
    """With a label, only the last word of the id counts: `login_forgot_password` starts with its screen's name."""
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
    """Whether it closes a screen or deletes data."""
    return dismisses(subject) or destroys(subject)


def submit_buttons(screen: Screen) -> list[Option]:
    return [option for option in screen.content.subjects if is_submit_button(screen, option)]


def is_submit_button(screen: Screen, option: Option) -> bool:
    """Whether it is a button of a dialog or form whose words clearly submit it."""
    if option.kind != Tap.kind or not (screen.is_popup or screen.content.fields):
        return False
    return _submits(subject := screen.subject(option)) and not retreats(subject)


def has_new_field(source: Screen, target: Screen) -> bool:
    return not form_of(target) <= form_of(source)


def form_of(screen: Screen) -> Form:
    return frozenset(map(screen.subject, screen.content.fields))


def untried_style(stats: ActionStats, field: Subject) -> Style | None:
    return next((style for style in PROBES if not stats.counts(styled(field, style)).tries), None)


def random_style(stats: ActionStats, field: Subject, rng: Random) -> Style:
    """Favours the styles that the field has had least, and replaces one that crashed with a valid text."""
    counts = {style: stats.counts(styled(field, style)) for style in SHARES}
    counts[Style.REPEATED] = counts[Style.VALID]  # the log cannot tell them apart
    style = rng.choices(list(SHARES), [SHARES[style] / (1 + counts[style].tries) ** 0.5 for style in SHARES])[0]
    return Style.VALID if counts[style].crashes else style


def guess_submit(screen: Screen, may_take: OptionFilter, rng: Random) -> Option | None:
    """A button whose words confirm, else any button, the keyboard's action key, or Back, on which many editors save."""
    weights = {ENTER: 1.0, BACK: 0.2 if screen.is_popup else 1.0}
    for option, subject in screen.taps.items():
        if not retreats(subject):
            weights[option] = 3 if "Button" in subject.family else 0.3
            if confirms(subject):
                weights[option] = 300 if _submits(subject) else 20
    possible = [option for option in weights if may_take(screen, option)]
    return rng.choices(possible, [weights[option] for option in possible])[0] if possible else None
