"""Makes a list longer than the screen, by repeating steps that once added an item. A random walk never does."""

from collections.abc import Sequence
from dataclasses import replace

from droidsweep.execute.executor import perform
from droidsweep.execute.scenario import Move, by_target
from droidsweep.execute.session import Session
from droidsweep.gui.actions import SetText, Tap
from droidsweep.gui.trace import Step
from droidsweep.gui.tree import Flag, Tree
from droidsweep.screens.inputs import Style, style_of
from droidsweep.screens.text import is_typed

_MOST_STEPS = 6  # of one addition
_MOST_ITEMS = 30
_ITEMS_OFF_SCREEN = 4


class LongLists:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._additions: dict[Move, list[Move]] = {}  # the shortest, by the tap that opens its form

    def learn(self, steps: Sequence[Step], first: int = 0) -> None:
        """An addition leads from a screen with no field to the tap after which the app shows the typed text."""
        for end in (seq for seq in range(first, len(steps)) if steps[seq].kept_input):
            recent = range(end - 1, max(0, end - _MOST_STEPS), -1)
            start = next((seq for seq in recent if not ((tree := steps[seq].before) and tree.has_field)), None)
            if start is not None and isinstance(steps[start].action, Tap):
                moves = list(map(Move.of, steps[start : end + 1]))
                self._additions[moves[0]] = min(self._additions.get(moves[0], moves), moves, key=len)

    def fill(self) -> bool:
        """False if no known addition begins on this screen. One that shows no more items is an edit, and is dropped."""
        session = self._session
        opener = next((move for move in self._additions if by_target(move, session.current)), None)
        if opener is None:
            return False
        off_screen = 0
        for number in range(_MOST_ITEMS):
            shown = _items(session.current.tree)
            is_done = all(perform(session, _numbered(move, number)) for move in self._additions[opener])
            off_screen += _items(session.current.tree) <= shown
            if off_screen and not number:
                del self._additions[opener]
                return False
            if not is_done or off_screen == _ITEMS_OFF_SCREEN or session.meter.exhausted:
                break
        return True


def _items(tree: Tree | None) -> int:
    return sum(is_typed(tree, widget.text) for widget in tree if not widget.has(Flag.EDITABLE)) if tree else 0


def _numbered(move: Move, number: int) -> Move:
    """Words get a number, as many apps refuse a name twice."""
    action = move.action
    if not isinstance(action, SetText) or not action.text[:1].isupper():
        return move
    text = action.text if style_of(action.text) is Style.VALID else "Quokka"
    return move._replace(action=replace(action, text=f"{text.split()[0]} {100 + number}"))
