"""The buttons and rows that runs have shown, the shortest route to each, and a crawl that presses each once."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from droidsweep.execute.executor import perform
from droidsweep.execute.scenario import Move
from droidsweep.execute.session import Session
from droidsweep.gui.actions import LongTap, PressKey, Tap, Target
from droidsweep.gui.trace import Observation, Step, Trace
from droidsweep.screens import places
from droidsweep.screens.options import option_taken
from droidsweep.screens.purpose import Purpose
from droidsweep.screens.routes import START, Routes
from droidsweep.techniques.ape.screen import Screen, Subject, screen_of

_CRAWLED_STEPS = 30
_ALIKE_AT_ONCE = 6  # then look-alikes, such as the files of a folder, wait for all other buttons


class Buttons:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._has_data = False  # of the trace that is being read
        self._routes = Routes(lambda seen: _place(seen, self._has_data))
        self._offered: defaultdict[str, set[Subject]] = defaultdict(set)  # by place
        self._pressed: set[Subject] = set()
        self._alike = Counter[str]()  # of the pressed ones, by family

    def observe(self, trace: Trace) -> None:
        self._has_data, source = False, None
        for step in trace.steps:
            if source and isinstance(step.action, Tap):
                self._count(source.subject(option_taken(step)))
            self._has_data |= step.kept_input
            self._routes.observe(step, usable=not (isinstance(step.action, Tap) and step.action.hasty))
            if source := own_screen(step.after):
                self._offered[self._routes.here] |= source.subjects

    def press_nearest(self, wanted: Collection[Subject], *, afresh: bool = True) -> bool:
        """Opens a trace if `afresh`, goes to one of them and presses it. False, with nothing done, if it has no route.

        It forgets a route that no longer leads there.
        """
        source, is_astray = START if afresh else _end_of(self._session.steps), False
        paths = self._routes.paths(source)
        if (goal := next((place for place in paths if not self._offered[place].isdisjoint(wanted)), None)) is None:
            return False
        if afresh:
            self._session.begin()
        for target, leg in paths[goal]:
            is_taken = all(perform(self._session, Move.of(step)) for step in (*leg.edits, *leg.steps))
            if not is_astray and (is_astray := _end_of(self._session.steps) != target):
                self._routes.forget(source, target)
            if not is_taken:
                break
            source = target
        if not self.press(wanted):
            self._offered[goal].difference_update(wanted)
        return True

    def press(self, wanted: Collection[Subject]) -> bool:
        """The first of them on this screen, and one that leaves it only if there is no other."""
        screen, tree = own_screen(self._session.current), self._session.current.tree
        offered = screen.content.subjects.items() if screen else ()
        found = [(option, subject) for option, subject in offered if subject in wanted]
        if not found or tree is None:
            return False
        option, subject = min(found, key=lambda each: each[1].does(Purpose.RETREAT))
        gesture = Tap if option.kind == Tap.kind else LongTap
        perform(self._session, Move(gesture(Target.of(tree, option.position or 0))))
        self._count(subject)  # also one that the user avoids
        return True

    def crawl(self) -> bool:
        """Opens a trace that presses buttons which no run has. False, with no trace open, if there is none."""
        reachable = (self._offered[place] for place in self._routes.paths(START))
        if not (untried := self._untried(set[Subject]().union(*reachable))):
            return False
        turn = min(self._alike[subject.family] // _ALIKE_AT_ONCE for subject in untried)

        def due(subjects: Collection[Subject]) -> set[Subject]:
            return {s for s in self._untried(subjects) if self._alike[s.family] // _ALIKE_AT_ONCE <= turn}

        has_pressed = self.press_nearest(due(untried))
        for _ in range(_CRAWLED_STEPS):
            screen, may_go_back = own_screen(self._session.current), has_pressed
            has_pressed = self.press(due(screen.subjects if screen else ()))
            if not has_pressed and not (may_go_back and perform(self._session, Move(PressKey("back")))):
                break
        return True

    def _untried(self, subjects: Collection[Subject]) -> set[Subject]:
        return {subject for subject in subjects if f"|{Tap.kind}|" in subject.family} - self._pressed

    def _count(self, subject: Subject) -> None:
        self._alike[subject.family] += subject not in self._pressed
        self._pressed.add(subject)


def own_screen(observation: Observation) -> Screen | None:
    tree = observation.tree
    return screen_of(observation.activity, tree) if tree and not tree.foreign and not observation.failures else None


def _place(observation: Observation, has_data: bool) -> str:
    """A screen is another place once the user has data. Else a route could skip the step that made it."""
    return f"{places.screen(observation)}{' with data' * has_data}" if observation.tree else places.AWAY


def _end_of(steps: Sequence[Step]) -> str:
    return _place(steps[-1].after, any(step.kept_input for step in steps))
