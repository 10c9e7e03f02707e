"""Performs gestures and operations in an open trace."""

from collections.abc import Callable, Sequence

from droidsweep.execute.executor import perform
from droidsweep.execute.scenario import Move
from droidsweep.execute.session import Session
from droidsweep.gui import actions as a
from droidsweep.gui.trace import EndReason, Observation, Trace
from droidsweep.techniques.crud.listing import PATIENCE_MS, Survey, is_at_end, scrolls_of
from droidsweep.techniques.crud.operations import Collection, Gesture, Operation

BACK = Gesture.of(a.PressKey("back"))
WAIT = Gesture.of(a.Wait(PATIENCE_MS))

_MOST_SCROLLS = 8  # in one direction
_MOST_BACKS = 3


class Driver:
    def __init__(self, session: Session, collection: Collection) -> None:
        self.session = session
        self.collection = collection
        self._is_open = False

    @property
    def seen(self) -> Observation:
        return self.session.current

    @property
    def is_on_list(self) -> bool:
        return self.collection.listing.is_shown(self.seen)

    def begin(self) -> bool:
        """Opens a trace on a wiped app, and goes to the list."""
        self.end()
        self.session.begin()
        self._is_open = True
        return self.do(self.collection.way) and self.is_on_list

    def end(self) -> Trace | None:
        was_open, self._is_open = self._is_open, False
        return self.session.finish(EndReason.DONE) if was_open else None

    def do(self, gestures: Sequence[Gesture], item: str = "", name: str = "") -> bool:
        """False as soon as a widget is missing or avoided, or the app fails."""
        if item and self.collection.position_of(self.seen.tree, item) is None:
            self.scroll(lambda: self.collection.position_of(self.seen.tree, item) is not None)
        operation = Operation("cancel", tuple(gestures))
        for index, gesture in enumerate(gestures):
            tree = self.seen.tree
            bound = gesture.bind(tree, self.collection.position_of(tree, item), operation.text(index, item, name))
            if bound is None or not perform(self.session, Move(bound.action), lambda *_: bound):  # noqa: B023  it is called at once
                return False
        return not self.seen.failures

    def go_back(self) -> tuple[Gesture, ...] | None:
        """Presses Back until the list shows, and returns those presses."""
        for presses in range(_MOST_BACKS + 1):
            if self.is_on_list:
                return (BACK,) * presses
            if presses == _MOST_BACKS or self.seen.tree is None or not self.do([BACK]):
                break
        return None

    def scroll(self, until: Callable[[], bool]) -> None:
        """To the start of the list, and then to its end."""
        for way in (0, 1):
            for _ in range(_MOST_SCROLLS):
                if until() or not self.seen.tree or not (scrolls := scrolls_of(self.seen.tree)):
                    return
                step = perform(self.session, Move(scrolls[way]))
                if step is None or is_at_end(step):
                    break

    def survey(self, words: Sequence[str]) -> Survey:
        """Gives the app its time, and looks through the list until it has seen those words."""
        first = len(self.session.steps)

        def so_far() -> Survey:
            return self.collection.listing.survey(self.session.steps[first:])

        self.do([WAIT])
        self.scroll(lambda: all(so_far().counts[word] for word in words))
        return so_far()
