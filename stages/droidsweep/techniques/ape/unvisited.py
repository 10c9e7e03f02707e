"""Which actions are still unvisited (section III-D), and in what order a screen's are taken."""

from collections import Counter
from collections.abc import Container, Iterator
from enum import IntEnum, auto
from typing import NamedTuple

from droidsweep.device.port import Profile
from droidsweep.gui.actions import Scroll, Tap
from droidsweep.gui.trace import Step
from droidsweep.screens.options import Option, option_taken, supports
from droidsweep.screens.purpose import Purpose
from droidsweep.techniques.ape import forms, heuristics
from droidsweep.techniques.ape.model import Model, State
from droidsweep.techniques.ape.priority import is_unvisited
from droidsweep.techniques.ape.screen import Screen, Subject
from droidsweep.techniques.ape.screen_graph import ScreenGraph

MAX_ATTEMPTS = 6  # an option can stay unvisited: the session may refuse it, or replace its text
MAX_SCROLLS = 30  # of one list in a trace
MAX_FRUITLESS_SCROLLS = 4  # in a row that show nothing unvisited
MAX_PAGES_AHEAD = 8
LEAST_SHARERS = 2  # activities with the same link


class Rank(IntEnum):
    PLAIN = auto()
    AGAIN = auto()  # a dialog's present choice, or an action that is unvisited only in this refined state
    SCROLL = auto()
    DIALOG_OK = auto()
    DELETE = auto()
    EXIT = auto()


class Group(NamedTuple):
    """A screen's unvisited options of one rank."""

    rank: Rank
    options: list[Option]

    @property
    def has_plain_widget(self) -> bool:
        return self.rank is Rank.PLAIN and any(option.position is not None for option in self.options)


class Unvisited:
    def __init__(self, model: Model, screens: ScreenGraph, profile: Profile) -> None:
        self._model, self._stats = model, model.stats
        self._screens = screens
        self._profile = profile
        self._attempts: Counter[Subject] = Counter()
        self._scrolls: Counter[Subject] = Counter()
        self._fruitless: Counter[Subject] = Counter()
        self._link_targets: dict[Subject, dict[str, str]] = {}  # by link and its activity, the activity that it opened
        self._witnesses: dict[str, tuple[Screen, Option | None]] = {}  # by state, its screen and an unvisited option

    def restart(self, states: Container[str]) -> None:
        self._scrolls.clear()
        self._witnesses = {state: witness for state, witness in self._witnesses.items() if state in states}

    def observe(self, step: Step, source: Screen | None, target: Screen | None) -> None:
        option = option_taken(step)
        if source is None or target is None or option not in source.content.subjects:
            return
        subject = source.subject(option)
        if option.kind == Scroll.kind:
            self._fruitless[subject] = 0 if self._shows_more(source, target) else self._fruitless[subject] + 1
        elif option.kind == Tap.kind and target.activity != source.activity and _is_link(subject):
            self._link_targets.setdefault(subject.without_activity(), {})[source.activity] = target.activity

    def count_attempt(self, screen: Screen, option: Option) -> None:
        (self._scrolls if option.kind == Scroll.kind else self._attempts)[screen.subject(option)] += 1

    def on(self, screen: Screen) -> Iterator[Option]:
        return (option for option in screen.content.subjects if self._is_unvisited(screen, option, MAX_PAGES_AHEAD))

    def first_group(self, screen: Screen) -> Group:
        ranks = {option: _rank(screen, option, is_unvisited(self._stats, screen, option)) for option in self.on(screen)}
        if any(rank is not Rank.PLAIN for rank in ranks.values()) and not heuristics.ORDER_VISITS:
            return Group(Rank.PLAIN, list(ranks))
        first = min(ranks.values(), default=Rank.PLAIN)
        return Group(first, [option for option, rank in ranks.items() if rank == first])

    def has_widget(self, screen: Screen) -> bool:
        return any(option.position is not None for option in self.on(screen))

    def is_in(self, state: State) -> bool:
        """Whether the state's latest screen has an unvisited option."""
        screen = state.latest
        known, option = self._witnesses.get(state.id, (None, None))
        if known is not screen or (option and not self._is_unvisited(screen, option, MAX_PAGES_AHEAD)):
            option = next(self.on(screen), None)
            self._witnesses[state.id] = screen, option
        return option is not None

    def _is_unvisited(self, screen: Screen, option: Option, pages: int) -> bool:
        if not supports(self._profile, option.kind):
            return False
        if option.kind == Scroll.kind:
            return self._is_worth_scrolling(screen, option, pages)
        subject = screen.subject(option)
        is_untried = is_unvisited(self._stats, screen, option, is_new_action=self._model.is_new_action(screen, option))
        return is_untried and self._attempts[subject] < MAX_ATTEMPTS and not self._is_shared(subject)

    def _is_worth_scrolling(self, screen: Screen, scroll: Option, pages: int) -> bool:
        """Whether scrolling forwards may show unvisited rows within that many pages."""
        subject = screen.subject(scroll)
        if scroll.argument not in ("down", "right") or not pages or self._scrolls[subject] >= MAX_SCROLLS:
            return False
        if self._stats.overlays.covers(screen, subject) or self._stats.is_known_to_crash(screen, scroll):
            return False
        if (below := self._screens.target(screen, scroll)) is None:
            return not self._screens.knows(screen, scroll) and self._fruitless[subject] < MAX_FRUITLESS_SCROLLS
        if below.subjects == screen.subjects:
            return self._fruitless[subject] < MAX_FRUITLESS_SCROLLS
        if self._shows_more(screen, below):
            return True
        onward = (option for option, other in below.content.subjects.items() if other == subject)
        return any(self._is_worth_scrolling(below, option, pages - 1) for option in onward)

    def _shows_more(self, screen: Screen, below: Screen) -> bool:
        fresh = (option for option, subject in below.content.subjects.items() if subject not in screen.subjects)
        return any(self._is_unvisited(below, option, 0) for option in fresh)

    def _is_shared(self, subject: Subject) -> bool:
        """Whether several activities have this link, as in a drawer, and it opened the same activity from each."""
        targets = self._link_targets.get(subject.without_activity(), {})
        return len(targets) >= LEAST_SHARERS and len(set(targets.values())) == 1 and bool(heuristics.SKIP_SHARED_LINKS)


def _rank(screen: Screen, option: Option, is_untried: bool) -> Rank:
    is_chosen = option.position is not None and option.position == screen.content.chosen
    plain = Rank.PLAIN if is_untried and not is_chosen else Rank.AGAIN
    if option.kind != Tap.kind:
        return Rank.SCROLL if option.kind == Scroll.kind else plain
    subject = screen.subject(option)
    if screen.is_popup and forms.is_submit_button(screen, option):
        return Rank.DIALOG_OK
    return Rank.EXIT if subject.does(Purpose.DISMISS) else Rank.DELETE if subject.does(Purpose.DELETE) else plain


def _is_link(subject: Subject) -> bool:
    return len(subject.member) > 1 and not subject.does(Purpose.RETREAT | Purpose.CONFIRM)
