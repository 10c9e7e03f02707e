"""The weight of an option in a random choice, and whether it still needs a visit."""

from droidsweep.base.heuristics import heuristic
from droidsweep.gui.actions import LongTap, Scroll, SetText, Tap
from droidsweep.screens.options import BACK, ENTER, MENU, Option
from droidsweep.screens.purpose import Purpose
from droidsweep.screens.text import TYPED
from droidsweep.techniques.ape import forms, heuristics
from droidsweep.techniques.ape.screen import Screen
from droidsweep.techniques.ape.stats import ActionStats

REVISIT_REFINED = heuristic("ape.revisit-refined", "Visit the actions of a refined state anew.")

UNVISITED_BONUS = 20
_BASE = {Tap.kind: 32, LongTap.kind: 16, Scroll.kind: 16, SetText.kind: 16}  # APE's source, but for text
_OTHER = 12


def priority(stats: ActionStats, screen: Screen, option: Option) -> float:
    """The priority of APE's source, scaled by our heuristics."""
    subject = screen.subject(option)
    value = float(_BASE.get(option.kind, _OTHER))
    if option.kind == Tap.kind and subject.does(Purpose.RETREAT | Purpose.CONFIRM) and heuristics.WEIGH_BY_ROLE:
        value *= 0.25 if subject.does(Purpose.RETREAT) else 1.5
    if subject.member == TYPED and heuristics.PREFER_TYPED:
        value *= 3
    if _is_skipped(stats, screen, option):
        value *= 0.1
    counts = stats.counts(subject)
    if (wasted := counts.no_effect + counts.exits) and heuristics.AVOID_NO_EFFECT:
        value *= 1 - 0.95 * wasted / (counts.tries + 0.2)
    return value


def is_unvisited(stats: ActionStats, screen: Screen, option: Option, *, is_new_action: bool = False) -> bool:
    """A new model action is unvisited even if its widget was tried in another state (section III-D).

    Back and a dialog's Cancel never count as unvisited. `Unvisited` decides on scrolls.
    """
    subject = screen.subject(option)
    if _is_skipped(stats, screen, option):
        return False
    if option.kind == SetText.kind:
        return forms.untried_style(stats, subject) is not None
    if option in (BACK, ENTER) or stats.is_exhausted(subject) or stats.is_known_to_crash(screen, option):
        return False
    if (option == MENU and stats.never_has_effect(subject)) or (screen.is_popup and subject.does(Purpose.DISMISS)):
        return False
    return not stats.counts(subject).tries or (is_new_action and option.position is not None and bool(REVISIT_REFINED))


def _is_skipped(stats: ActionStats, screen: Screen, option: Option) -> bool:
    """Whether its widget is covered, or is a second entry of a language dialog."""
    subject = screen.subject(option)
    if stats.overlays.covers(screen, subject):
        return True
    if option.kind != Tap.kind or not screen.content.is_language_dialog or subject.does(Purpose.CONFIRM):
        return False
    return bool(stats.family_counts(subject).tries and heuristics.ONE_LANGUAGE)
