"""A trace with its screens read: the pages that it opened and came back to, and the moves that changed data."""

from collections.abc import Iterable
from functools import cached_property

from droidsweep.execute.scenario import Move
from droidsweep.gui.trace import Trace
from droidsweep.screens.options import option_of
from droidsweep.screens.purpose import Purpose, purpose_said, purpose_shown
from droidsweep.screens.reader import Reader, Screen
from droidsweep.techniques.contrast.moves import move_on
from droidsweep.techniques.contrast.roles import Role, role_of


class Run:
    """`screens[i]` came after step i, and move i was done on it."""

    def __init__(self, trace: Trace, read: Reader) -> None:
        self.trace = trace
        self._read = read
        self.screens = [read(step.after) for step in trace.steps]

    def __len__(self) -> int:
        return len(self.screens) - 1

    def until(self, index: int) -> "Run":
        """Up to that screen."""
        return Run(self.trace.until(index), self._read)

    def position(self, index: int) -> int | None:
        return self.trace.steps[index + 1].position

    @cached_property
    def moves(self) -> list[Move]:
        return [self.move(index) for index in range(len(self))]

    def move(self, index: int) -> Move:
        return move_on(self.screens[index], self.trace.steps[index + 1].action, self.position(index))

    @cached_property
    def events(self) -> list[str]:
        steps = zip(self.screens, self.trace.steps[1:], strict=False)
        return [screen.event(option_of(step.action, step.position)) for screen, step in steps]

    @cached_property
    def below(self) -> list[tuple[int, ...]]:
        """For each screen, those that it was opened from, from the first up. It is the back stack, as it looks."""
        return self._navigation[0]

    @cached_property
    def came_from(self) -> list[int | None]:
        """For each screen that the run stayed on or came back to, where it last stood there."""
        return self._navigation[1]

    @cached_property
    def _navigation(self) -> tuple[list[tuple[int, ...]], list[int | None]]:
        below: list[tuple[int, ...]] = []
        came_from: list[int | None] = []
        stack: tuple[int, ...] = ()
        for index, screen in enumerate(self.screens):
            depth = next((d for d in reversed(range(len(stack))) if self.screens[stack[d]].is_comparable(screen)), None)
            came_from.append(None if depth is None else stack[depth])
            while depth is None and stack and screen.page.window == "" and self._is_overlay(stack[-1]):
                stack = stack[:-1]
            below.append(stack[:depth])
            stack = (*below[-1], index)
        return below, came_from

    def _is_overlay(self, index: int) -> bool:
        """A menu or dialog closes when it opens a page."""
        return self.screens[index].page.window in ("popup", "drawer")

    @cached_property
    def loops(self) -> list[range]:
        """The runs of moves that end where they began. Two are apart, or one lies within the other."""
        return [range(start, stop) for stop, start in enumerate(self.came_from) if start is not None]

    @cached_property
    def purposes(self) -> list[int]:
        """Of the widget that each move pressed."""
        steps = zip(self.screens, self.trace.steps[1:], strict=False)
        return [purpose_shown(step, screen.purpose(step.position)) for screen, step in steps]

    @cached_property
    def roles(self) -> list[Role]:
        roles = []
        for index, step in enumerate(self.trace.steps[1:]):
            role = role_of(step, self.purposes[index], self.screens[index], self.screens[index + 1])
            is_choice = role is Role.OPEN and self.came_from[index + 1] is not None and step.position is not None
            before, after = self.screens[index : index + 2]
            is_choice &= before.page[:3] != after.page[:3] or before.page.window == "popup"  # not just another tab
            roles.append(Role.COMMIT if is_choice or (role is Role.CANCEL and self._is_an_answer(index)) else role)
        return roles

    def _is_an_answer(self, index: int) -> bool:
        """A dialog's negative button may be a second command. It is if it changes items and is not called Cancel."""
        tree, position, earlier = self.screens[index].tree, self.position(index), self.came_from[index + 1]
        if position is None or earlier is None or purpose_said(tree, tree.label(position)) & Purpose.DISMISS:
            return False
        return tree[position].short_id == "button2" and self.screens[earlier].data != self.screens[index + 1].data

    def sights(self, index: int) -> list[int]:
        """Where the page of that screen was seen before."""
        return [earlier for earlier in range(index) if self.screens[earlier].is_comparable(self.screens[index])]

    def subject(self, index: int, since: int = 0) -> str:
        """The item that the move is about: the row that it is aimed at, or the one that led to its screen.

        One that was opened before move `since` does not count.
        """
        for opener in (index, *reversed(self.below[index])):
            screen, position = self.screens[opener], self.position(opener)
            if opener >= since and position is not None and screen.is_data(position):
                return screen.row_of(position)
        return ""

    def changes(self, moves: Iterable[int]) -> list[int]:
        """Those that may have changed data or settings. What was entered and cancelled did not."""
        lasting: list[int] = []
        for index in moves:
            if self.roles[index] in (Role.ENTER, Role.COMMIT):
                lasting.append(index)
            elif self.roles[index] is Role.CANCEL:
                while lasting and self._is_pending(lasting[-1], index):
                    lasting.pop()
        return lasting

    def deletions(self, moves: Iterable[int]) -> list[int]:
        """The presses of Delete that took effect, at once or by the answer to a question."""

        def has_effect(index: int) -> bool:
            is_asked = self.roles[index] is Role.OPEN and self.screens[index + 1].page.window == "popup"
            return Role.COMMIT in self.roles[index + is_asked : index + is_asked + 1]

        return [index for index in moves if self.purposes[index] & Purpose.DELETE and has_effect(index)]

    def _is_pending(self, index: int, until: int) -> bool:
        """It was entered during this stay on the form, or it is a try to submit the form that was turned down."""
        form = self.screens[until]
        if self.below[index] != self.below[until] or not self.screens[index].is_comparable(form):
            return False
        return self.roles[index] is Role.ENTER or (self.submits(index) and self.came_from[index + 1] == index)

    def submits(self, index: int) -> bool:
        return self.events[index] == "press-key enter" or bool(self.purposes[index] & Purpose.SUBMIT)

    def sets_something(self, moves: Iterable[int]) -> bool:
        """Whether one of them was done in the settings, or in a dialog or page that those opened."""
        return any(self.screens[at].is_settings for index in moves for at in (*self.below[index], index))

    def without(self, loops: Iterable[range]) -> list[int]:
        """The moves outside these loops."""
        gone = {index for loop in loops for index in loop}
        return [index for index in range(len(self)) if index not in gone]

    def only_looks(self, loop: range) -> bool:
        """Whether it changes nothing. A lone scroll does not count: later moves may need what it shows."""
        return not self.changes(loop) and (len(loop) > 1 or self.roles[loop.start] is not Role.SCROLL)

    @property
    def last(self) -> Screen:
        return self.screens[-1]
