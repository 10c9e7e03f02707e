"""Remembers the screen that each option led to last, and finds ways over those.

Departure: a state of the model holds a list at every scroll position, and all the look-alike pages of an introduction,
so its paths cannot tell which of them shows a row.
"""

from collections import deque
from collections.abc import Callable, Hashable

from droidsweep.ape.screen import Screen
from droidsweep.gui.actions import LongTap, Scroll, Tap
from droidsweep.gui.trace import Step
from droidsweep.replay.options import BACK, MENU, OPEN_DRAWER, Option, option_taken

MAX_SIGNS = 6_000
MAX_SEARCHED = 150  # screens


class Signposts:
    def __init__(self) -> None:
        self._targets: dict[Hashable, Screen | None] = {}

    def observe(self, step: Step, source: Screen | None, target: Screen | None) -> None:
        option = option_taken(step)
        if source is None or option not in source.content.subjects or not _is_move(option):
            return
        if step.after.failures or target == source:
            target = None
        # A tap that stays on its page says nothing of where it leads from another scroll position.
        is_general = option.kind == Scroll.kind or (target is not None and target.page != source.page)
        for key, value in ((source, option), target), (_general(source, option), target if is_general else None):
            self._targets.pop(key, None)
            self._targets[key] = value
        while len(self._targets) > MAX_SIGNS:
            del self._targets[next(iter(self._targets))]

    def knows(self, screen: Screen, option: Option) -> bool:
        return _general(screen, option) in self._targets

    def target(self, screen: Screen, option: Option) -> Screen | None:
        """None if it is unknown, did nothing or left the app."""
        if (screen, option) in self._targets:
            return self._targets[screen, option]
        return self._targets.get(_general(screen, option))

    def towards(
        self, start: Screen, is_goal: Callable[[Screen], bool], may_take: Callable[[Screen, Option], bool]
    ) -> Option | None:
        """The first step of a shortest way to another screen that is a goal."""
        seen = {start}
        queue: deque[tuple[Screen, Option | None]] = deque([(start, None)])
        while queue and len(seen) < MAX_SEARCHED:
            screen, first = queue.popleft()
            for option in filter(_is_move, screen.content.subjects):
                if (target := self.target(screen, option)) and target not in seen and may_take(screen, option):
                    if is_goal(target):
                        return first or option
                    seen.add(target)
                    queue.append((target, first or option))
        return None


def _is_move(option: Option) -> bool:
    return option.kind in (Tap.kind, LongTap.kind, Scroll.kind) or option in (BACK, MENU, OPEN_DRAWER)


def _general(screen: Screen, option: Option) -> Hashable:
    """What a scroll brings into view depends on what is in view."""
    subject = screen.subject(option)
    return (subject, screen.subjects) if option.kind == Scroll.kind else subject
