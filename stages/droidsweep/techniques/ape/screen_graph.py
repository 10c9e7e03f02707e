"""The screen that each option last led to, and paths over those links.

Departure: one state of the model stands for a list at every scroll position, so the model's paths cannot lead to a row.
"""

from collections.abc import Callable, Hashable, Iterator

from droidsweep.gui.actions import LongTap, Scroll, Tap
from droidsweep.gui.graph import shortest_paths
from droidsweep.gui.trace import Step
from droidsweep.screens.options import BACK, MENU, OPEN_DRAWER, Option, option_taken
from droidsweep.techniques.ape.screen import OptionFilter, Screen

MAX_LINKS = 6_000
MAX_SEARCHED = 150  # screens


class ScreenGraph:
    def __init__(self) -> None:
        self._targets: dict[Hashable, Screen | None] = {}  # by a screen and option, and by `_general_key`

    def observe(self, step: Step, source: Screen | None, target: Screen | None) -> None:
        option = option_taken(step)
        if source is None or option not in source.content.subjects or not _navigates(option):
            return
        if step.after.failures or target == source:
            target = None
        # A tap that stays on its page says nothing of where it leads from another scroll position.
        is_general = option.kind == Scroll.kind or (target is not None and target.page != source.page)
        for key, value in ((source, option), target), (_general_key(source, option), target if is_general else None):
            self._targets.pop(key, None)
            self._targets[key] = value
        while len(self._targets) > MAX_LINKS:
            del self._targets[next(iter(self._targets))]

    def knows(self, screen: Screen, option: Option) -> bool:
        return _general_key(screen, option) in self._targets

    def target(self, screen: Screen, option: Option) -> Screen | None:
        """None if it is unknown, did nothing or left the app."""
        if (screen, option) in self._targets:
            return self._targets[screen, option]
        return self._targets.get(_general_key(screen, option))

    def first_step(self, start: Screen, is_goal: Callable[[Screen], object], may_take: OptionFilter) -> Option | None:
        """The first option of a shortest path to another screen that is a goal."""
        paths = shortest_paths([start], self._links, usable=lambda link: may_take(*link), limit=MAX_SEARCHED)
        return next((path[0][1] for screen, path in paths if path and is_goal(screen)), None)

    def _links(self, screen: Screen) -> Iterator[tuple[tuple[Screen, Option], Screen]]:
        for option in filter(_navigates, screen.content.subjects):
            if target := self.target(screen, option):
                yield (screen, option), target


def _navigates(option: Option) -> bool:
    return option.kind in (Tap.kind, LongTap.kind, Scroll.kind) or option in (BACK, MENU, OPEN_DRAWER)


def _general_key(screen: Screen, option: Option) -> Hashable:
    """Matches the same option on other screens. For a scroll they must show the same widgets."""
    subject = screen.subject(option)
    return (subject, screen.subjects) if option.kind == Scroll.kind else subject
