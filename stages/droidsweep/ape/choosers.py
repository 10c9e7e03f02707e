"""Before a trace's data is wiped, opens the known menus and pickers again, to see whether they now offer that data.

Departure: for APE they are visited, so what one screen has created is only by luck chosen on another.
"""

from collections import Counter

from droidsweep.ape.model import Model, State
from droidsweep.ape.refinement import Move
from droidsweep.ape.routes import Routes
from droidsweep.ape.screen import OURS, Screen, Subject
from droidsweep.gui.actions import Reset, SetText, Tap
from droidsweep.gui.graph import Edge
from droidsweep.gui.trace import Step
from droidsweep.replay.inputs import is_ours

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
        self._retreats = 0
        self.is_looking = False

    def observe(self, step: Step, tapped: Subject | None) -> None:
        if isinstance(step.action, Reset):
            self._has_typed = self._has_looked = self.is_looking = False
        elif step.after.tree is None:
            self._retreats = MAX_RETREATS
        elif isinstance(step.action, SetText) and is_ours(step.action.text[:60]):
            self._has_typed = True
        elif self.is_looking and tapped in self._due:
            self._due.remove(tapped)
            self._looks[tapped] += 1

    def begin_round(self) -> bool:
        """At most one a trace."""
        if self._has_looked or not self._has_typed:
            return False
        moves = [edge.samples[-1].step for edge in self._model.graph if _opens_chooser(edge)]
        served = {_opener(move) for move in moves if move.target and offers_ours(move.target)}
        self._due = {opener for opener in map(_opener, moves) if self._looks[opener] < MAX_LOOKS} - served
        self._has_looked, self.is_looking, self._retreats = True, bool(self._due), 0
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


def offers_ours(screen: Screen) -> bool:
    return bool(screen.content.title) and any(subject.member == OURS for subject in screen.content.subjects.values())


def _opener(move: Move) -> Subject:
    return move.source.subject(move.option)


def _opens_chooser(edge: Edge[Move]) -> bool:
    """A tap that brings up a list to choose from, and no form or mere message."""
    source, option, target = edge.samples[-1].step
    if option.kind != Tap.kind or target is None or source.content.title or not target.content.title:
        return False
    taps = (subject for choice, subject in target.content.subjects.items() if choice.kind == Tap.kind)
    return not target.content.fields and any("Button#button" not in subject.family for subject in taps)
