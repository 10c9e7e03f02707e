"""Goes from a fresh start to a known screen by the shortest route, and makes data on the way if the screen needs it."""

from collections.abc import Collection, Sequence

from droidsweep.execute.executor import perform
from droidsweep.execute.scenario import Move
from droidsweep.execute.session import Session
from droidsweep.execute.ways import is_plain
from droidsweep.gui.actions import Reset
from droidsweep.gui.trace import Observation, Step, Trace
from droidsweep.screens import places
from droidsweep.screens.routes import START, Routes


class Router:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._has_data = False  # of the trace that is being read
        self._routes = Routes(lambda seen: _place(seen, self._has_data))

    def observe(self, trace: Trace) -> list[str]:
        """Returns the place after each step."""
        self._has_data, visited = False, []
        for step in trace.steps:
            self._has_data |= step.kept_input
            self._routes.observe(step, usable=is_plain(step) or isinstance(step.action, Reset))
            visited.append(self._routes.here)
        return visited

    def go_to_nearest(self, goals: Collection[str]) -> str | None:
        """Opens a trace. Returns the goal that it set out for; the first leg that led elsewhere is forgotten."""
        self._session.begin()
        paths = self._routes.paths(START)
        goal, source, is_astray = next((place for place in paths if place in goals), None), START, False
        for target, leg in paths[goal] if goal else ():
            is_taken = all(perform(self._session, Move.of(step)) for step in (*leg.edits, *leg.steps))
            if not is_astray and (is_astray := _end_of(self._session.steps) != target):
                self._routes.forget(source, target)
            if not is_taken:
                return None
            source = target
        return goal


def _place(observation: Observation, has_data: bool) -> str:
    """A screen is another place once the user has data. Else a route could skip the step that made it."""
    return f"{places.screen(observation)}{' with data' * has_data}" if observation.tree else places.AWAY


def _end_of(steps: Sequence[Step]) -> str:
    return _place(steps[-1].after, any(step.kept_input for step in steps))
