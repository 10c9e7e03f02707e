"""What is still unvisited (section III-D), and the order in which a screen's share of it is taken.

Departure: APE draws among all unvisited actions, and so scrolls or leaves with most of a screen untried.
"""

from collections import Counter
from collections.abc import Container, Iterable
from enum import IntEnum, auto
from typing import NamedTuple

from droidsweep.ape import forms
from droidsweep.ape.experience import Experience
from droidsweep.ape.model import State
from droidsweep.ape.priority import is_unvisited
from droidsweep.ape.screen import Screen, Subject
from droidsweep.ape.signposts import Signposts
from droidsweep.device.port import Profile
from droidsweep.gui.actions import Scroll, Tap
from droidsweep.gui.trace import Step
from droidsweep.replay.options import Option, option_taken, supports

MAX_ATTEMPTS = 6  # a choice can stay unvisited: the session may refuse it, or put a hint in place of its text
MAX_SCROLLS = 30  # of one list in a trace
MAX_VAIN_SCROLLS = 4  # in a row
MAX_PAGES_AHEAD = 8
LEAST_SHARERS = 2


class Rank(IntEnum):
    PLAIN = auto()
    SCROLLS = auto()
    SUBMITS = auto()  # a dialog
    DESTROYS = auto()
    LEAVES = auto()


class Due(NamedTuple):
    """A screen's unvisited options of the first rank that it has any of."""

    rank: Rank
    options: list[Option]

    @property
    def has_plain_widget(self) -> bool:
        return self.rank is Rank.PLAIN and any(option.position is not None for option in self.options)


class Agenda:
    def __init__(self, experience: Experience, signposts: Signposts, profile: Profile) -> None:
        self._experience = experience
        self._signposts = signposts
        self._profile = profile
        self._attempts: Counter[Subject] = Counter()
        self._scrolls: Counter[Subject] = Counter()
        self._vain: Counter[Subject] = Counter()
        self._arrivals: dict[Subject, dict[str, str]] = {}  # the activity that a link led to, by the one that had it
        self._spent: dict[str, Screen] = {}  # by state, a screen with nothing unvisited

    def restart(self, states: Container[str]) -> None:
        self._scrolls.clear()
        self._spent = {state: screen for state, screen in self._spent.items() if state in states}

    def observe(self, step: Step, source: Screen | None, target: Screen | None) -> None:
        option = option_taken(step)
        if source is None or target is None or option not in source.content.subjects:
            return
        subject = source.subject(option)
        if option.kind == Scroll.kind:
            self._vain[subject] = 0 if self._shows_more(source, target) else self._vain[subject] + 1
        elif option.kind == Tap.kind and target.activity != source.activity and _is_link(subject):
            self._arrivals.setdefault(subject.anywhere(), {})[source.activity] = target.activity

    def attempt(self, screen: Screen, option: Option) -> None:
        (self._scrolls if option.kind == Scroll.kind else self._attempts)[screen.subject(option)] += 1

    def on(self, screen: Screen) -> list[Option]:
        return [option for option in screen.content.subjects if self._is_due(screen, option, MAX_PAGES_AHEAD)]

    def first_on(self, screen: Screen) -> Due:
        ranks = {option: _rank(screen, option) for option in self.on(screen)}
        first = min(ranks.values(), default=Rank.PLAIN)
        return Due(first, [option for option, rank in ranks.items() if rank == first])

    def has_widget(self, screen: Screen) -> bool:
        return any(option.position is not None for option in self.on(screen))

    def open_states(self, states: Iterable[State]) -> set[str]:
        """Those whose latest screen has something unvisited."""
        found = set()
        for state in states:
            if self._spent.get(state.id) is state.latest:
                continue
            if self.on(state.latest):
                found.add(state.id)
            else:
                self._spent[state.id] = state.latest
        return found

    def _is_due(self, screen: Screen, option: Option, pages: int) -> bool:
        if not supports(self._profile, option.kind):
            return False
        if option.kind == Scroll.kind:
            return self._leads_on(screen, option, pages)
        subject = screen.subject(option)
        is_untried = is_unvisited(self._experience, screen, option) and self._attempts[subject] < MAX_ATTEMPTS
        return is_untried and not self._is_shared(subject)

    def _leads_on(self, screen: Screen, scroll: Option, pages: int) -> bool:
        """Onwards, for as long as that brings up unvisited rows, or is known to."""
        subject = screen.subject(scroll)
        if scroll.argument not in ("down", "right") or not pages or self._scrolls[subject] >= MAX_SCROLLS:
            return False
        if self._experience.covers.hides(screen, subject) or self._experience.is_fatal(screen, scroll):
            return False
        if (below := self._signposts.target(screen, scroll)) is None:
            return not self._signposts.knows(screen, scroll) and self._vain[subject] < MAX_VAIN_SCROLLS
        if below.subjects == screen.subjects:
            return self._vain[subject] < MAX_VAIN_SCROLLS
        onward = (option for option, other in below.content.subjects.items() if other == subject)
        return self._shows_more(screen, below) or any(self._leads_on(below, option, pages - 1) for option in onward)

    def _shows_more(self, screen: Screen, below: Screen) -> bool:
        fresh = (option for option, subject in below.content.subjects.items() if subject not in screen.subjects)
        return any(self._is_due(below, option, 0) for option in fresh)

    def _is_shared(self, subject: Subject) -> bool:
        """Whether other activities have the same link, as in a drawer, and it led to one place from all of them."""
        arrivals = self._arrivals.get(subject.anywhere(), {})
        return len(arrivals) >= LEAST_SHARERS and len(set(arrivals.values())) == 1


def _rank(screen: Screen, option: Option) -> Rank:
    if option.kind != Tap.kind:
        return Rank.SCROLLS if option.kind == Scroll.kind else Rank.PLAIN
    subject = screen.subject(option)
    if screen.content.title and forms.is_submit_button(screen, option):
        return Rank.SUBMITS
    return Rank.LEAVES if forms.dismisses(subject) else Rank.DESTROYS if forms.destroys(subject) else Rank.PLAIN


def _is_link(subject: Subject) -> bool:
    return len(subject.member) > 1 and not forms.confirms(subject) and not forms.retreats(subject)
