"""Before a trace's data is wiped, opens the known menus and pickers again, to see whether they now offer that data.

Departure: for APE they are visited, so what one screen has created is only by luck chosen on another.
"""

from collections import Counter

from droidsweep.ape.model import Model, State
from droidsweep.ape.refinement import Move
from droidsweep.ape.routes import Routes
from droidsweep.ape.screen import OURS, Screen, Subject
from droidsweep.gui.actions import Reset, SetText, Stop, Tap
from droidsweep.gui.graph import Edge
from droidsweep.gui.trace import Step
from droidsweep.replay.inputs import is_ours
from droidsweep.replay.options import Option

ROUND_STEPS = 60
MAX_LOOKS = 3  # into one chooser
MAX_RETREATS = 6  # in a round


class Choosers:
    def __init__(self, model: Model, routes: Routes) -> None:
        self._model = model
        self._routes = routes
        self._looks: Counter[Subject] = Counter()
        self._has_typed = False
        self._has_looked = False
        self._due: set[Subject] = set()
        self._retreats = self._steps = 0
        self.is_looking = False

    @property
    def has_steps_left(self) -> bool:
        return self._steps < ROUND_STEPS

    def observe(self, step: Step, tapped: Subject | None) -> None:
        self._steps += 1
        if isinstance(step.action, Reset):
            self._has_typed = self._has_looked = self.is_looking = False
        elif step.after.tree is None and not isinstance(step.action, Stop):
            self._retreats = MAX_RETREATS
        elif isinstance(step.action, SetText) and is_ours(step.action.text[:60]):
            self._has_typed = True
        elif self.is_looking and tapped in self._due:
            self._due.remove(tapped)
            self._looks[tapped] += 1

    def begin_round(self, *, thorough: bool = False) -> bool:
        """At most one a trace. A `thorough` one takes in those too that have had their looks, or offered our data."""
        if self._has_looked or not self._has_typed:
            return False
        moves = [edge.samples[-1].step for edge in self._model.graph if _opens_chooser(edge)]
        self._due = set(map(_opener, moves))
        if not thorough:
            served = {_opener(move) for move in moves if move.target and offered_ours(move.target)}
            self._due = {opener for opener in self._due if self._looks[opener] < MAX_LOOKS} - served
        self._has_looked, self.is_looking = True, bool(self._due)
        self._retreats = self._steps = 0
        self._routes.start(())
        return self.is_looking

    def end_round(self) -> None:
        self.is_looking = False
        self._routes.start(())

    def may_retreat(self) -> bool:
        """With no path to one that is due, Back may still lead to a known screen."""
        self._retreats += 1
        return bool(self._due) and self._retreats <= MAX_RETREATS

    def head_for_next(self, state: State) -> None:
        """Buffers a path into the nearest chooser that is due, if there is one."""
        for near, path in ((state, ()), *self._routes.reach(state, back=True)):
            for edge in self._model.graph.leaving(near.id):
                is_due = _opens_chooser(edge) and _opener(edge.samples[-1].step) in self._due
                if is_due and self._routes.is_usable(edge, back=False):
                    self._routes.start((*path, edge))
                    return


def offered_ours(screen: Screen) -> list[Option]:
    """The taps of a menu or picker that show what we typed."""
    subjects = screen.content.subjects.items() if screen.content.title else ()
    return [option for option, subject in subjects if subject.member == OURS and option.kind == Tap.kind]


def _opener(move: Move) -> Subject:
    return move.source.subject(move.option)


def _opens_chooser(edge: Edge[Move]) -> bool:
    """A tap that brings up a list to choose from, and no form or mere message."""
    source, option, target = edge.samples[-1].step
    if option.kind != Tap.kind or target is None or source.content.title or not target.content.title:
        return False
    taps = (subject for choice, subject in target.content.subjects.items() if choice.kind == Tap.kind)
    return not target.content.fields and any("Button#button" not in subject.family for subject in taps)
