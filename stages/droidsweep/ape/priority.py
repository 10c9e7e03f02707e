"""How much an option is worth."""

import re

from droidsweep.ape import forms
from droidsweep.ape.experience import Experience
from droidsweep.ape.screen import OURS, Screen
from droidsweep.gui.actions import LongTap, Scroll, SetText, Tap
from droidsweep.replay.options import BACK, ENTER, MENU, Option

UNVISITED_BONUS = 20
_BASE = {Tap.kind: 32, LongTap.kind: 16, Scroll.kind: 16, SetText.kind: 16}  # APE's source, but for text
_OTHER = 12
_LANGUAGE = re.compile(r"\b(language|locale)s?\b", re.IGNORECASE)


def priority(experience: Experience, screen: Screen, option: Option) -> float:
    """Departure: the source's priority, less for what mostly does nothing, leaves the app or undoes work."""
    subject = screen.subject(option)
    value = float(_BASE.get(option.kind, _OTHER))
    if option.kind == Tap.kind:
        value *= 0.25 if forms.retreats(subject) else 1.5 if forms.confirms(subject) else 1
    if subject.member == OURS:
        value *= 3  # act on what was added
    if experience.covers.hides(screen, subject) or _is_another_language(experience, screen, option):
        value *= 0.1
    tally = experience.tally(subject)
    return value * (1 - 0.95 * (tally.idle + tally.exits) / (tally.tries + 0.2))


def is_unvisited(experience: Experience, screen: Screen, option: Option) -> bool:
    """Whether it is worth a greedy visit. Back and a dialog's Cancel are not: they come when nothing lies ahead.

    Not for a scroll, which is worth what it brings into view: see `Agenda`.
    """
    subject = screen.subject(option)
    if experience.covers.hides(screen, subject) or _is_another_language(experience, screen, option):
        return False
    if option.kind == SetText.kind:
        return forms.untried_style(experience, subject) is not None
    if option in (BACK, ENTER) or experience.is_dull(subject) or experience.is_fatal(screen, option):
        return False
    if (option == MENU and experience.is_inert(subject)) or (screen.content.title and forms.dismisses(subject)):
        return False
    return not experience.tally(subject).tries


def _is_another_language(experience: Experience, screen: Screen, option: Option) -> bool:
    """One is enough: each makes every label of the app look new."""
    if option.kind != Tap.kind or not _LANGUAGE.search(screen.content.title):
        return False
    return not forms.confirms(subject := screen.subject(option)) and bool(experience.family_tally(subject).tries)
