"""Recognises forms and their submit buttons, and picks the style of text for a field."""

from random import Random

from droidsweep.gui.actions import Tap
from droidsweep.gui.tree import Tree
from droidsweep.screens.inputs import SHARES, Style, content_of
from droidsweep.screens.options import BACK, ENTER, Option
from droidsweep.screens.purpose import Purpose
from droidsweep.techniques.ape.screen import OptionFilter, Screen, Subject
from droidsweep.techniques.ape.stats import ActionStats, styled

Form = frozenset[Subject]  # its fields

PROBES = (Style.VALID, Style.EMPTY, Style.HUGE, Style.MALFORMED)  # every field is submitted once in each


def submit_buttons(screen: Screen) -> list[Option]:
    return [option for option in screen.content.subjects if is_submit_button(screen, option)]


def is_submit_button(screen: Screen, option: Option) -> bool:
    """Whether it is a button of a dialog or form that clearly submits it."""
    if option.kind != Tap.kind or not (screen.is_popup or screen.content.fields):
        return False
    return screen.subject(option).purpose & (Purpose.SUBMIT | Purpose.RETREAT) == Purpose.SUBMIT


def is_form(screen: Screen, tree: Tree | None) -> bool:
    """A search box does not count: text in it would only hide rows."""
    positions = (field.position for field in screen.content.fields if field.position is not None)
    return tree is not None and any(content_of(tree, position) != "search" for position in positions)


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


def guess_submit(stats: ActionStats, screen: Screen, may_take: OptionFilter, rng: Random) -> Option | None:
    """A button that has kept input before or is meant to, else any button, Enter, or Back, on which editors save."""
    weights = {ENTER: 1.0, BACK: 0.2 if screen.is_popup else 1.0}
    for option, subject in screen.taps.items():
        if subject.does(Purpose.RETREAT):
            continue
        if stats.counts(subject).kept_input or subject.does(Purpose.SUBMIT):
            weights[option] = 300
        else:
            weights[option] = 20 if subject.does(Purpose.CONFIRM) else 3 if "Button" in subject.family else 0.3
    possible = [option for option in weights if may_take(screen, option)]
    return rng.choices(possible, [weights[option] for option in possible])[0] if possible else None
