"""Plans and follows paths through the model, and detaches the states that they fail to reach (section III-D)."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial
from itertools import islice

from droidsweep.gui.actions import LongTap, PressKey, Scroll, SetText, Swipe, Tap
from droidsweep.gui.graph import Edge, shortest_paths
from droidsweep.screens.options import BACK
from droidsweep.techniques.ape import heuristics
from droidsweep.techniques.ape.model import Model, State
from droidsweep.techniques.ape.refinement import GuiTransition
from droidsweep.techniques.ape.screen import Screen

MAX_REACH = 80  # states that one search looks at
MAX_TRIPS = 3  # to one goal in a trace, since a widget was last visited there
_REPLAYABLE = (Tap.kind, LongTap.kind, Scroll.kind, SetText.kind, PressKey.kind, Swipe.kind)

Path = tuple[Edge[GuiTransition], ...]


class Navigator:
    def __init__(self, model: Model) -> None:
        self._model = model
        self.detached: set[str] = set()
        self._failed: set[tuple[str, str, str | None]] = set()  # edges, in this trace
        self._trips: Counter[str] = Counter()
        self.path: Path = ()
        self._taken: Edge[GuiTransition] | None = None
        self.came_by_path = False  # to the present state

    def restart(self) -> None:
        self._failed.clear()
        self._trips.clear()
        self.detached.intersection_update(self._model.by_id)
        self.start(())

    def start(self, path: Path) -> None:
        self.path, self._taken = path, None

    def skip_check(self) -> None:
        """Makes `arrive` accept any state, because the last edge is performed with another action."""
        self._taken = None

    def arrive(self, state: State) -> None:
        """Attaches the state again, and detaches the last edge's target if that is another state."""
        self.detached.discard(state.id)
        edge, self._taken = self._taken, None
        self.came_by_path = edge is not None
        if edge is None or edge.target is None or edge.target == state.id:
            return
        if edge.target in self._model.by_id:  # else the model was rebuilt, and the edge is not to blame
            self._failed.add((edge.source, edge.label, edge.target))
            self.detached.add(edge.target)
        self.path = ()

    def next(self, screen: Screen, state: State) -> GuiTransition | None:
        """The path's next transition, with the option that performs it on this screen."""
        if not self.path or self.path[0].source != state.id:
            self.path = ()
            return None
        edge, self.path = self.path[0], self.path[1:]
        step = edge.samples[-1].step
        options = [option for option in screen.content.subjects if screen.action(option, state.naming) == edge.label]
        if not options:
            self._failed.add((edge.source, edge.label, edge.target))
            self.path = ()
            return None
        self._taken = edge
        best = max(options, key=lambda option: (screen.subject(option) == step.subject, option == step.option))
        return step._replace(option=best)

    def reachable(self, state: State, *, back: bool) -> Iterator[tuple[State, Path]]:
        """Other attached states with a path to each, nearest first. Only with `back` may a path press Back."""
        usable = partial(self.is_usable, back=back)
        paths = shortest_paths([state.id], self._model.graph.neighbours, usable=usable, limit=MAX_REACH + 1)
        return ((self._model.by_id[node], path) for node, path in islice(paths, 1, MAX_REACH + 1))

    def plan_path(self, state: State, goals: Collection[str], *, back: bool) -> bool:
        """Plans a path to the nearest goal, if there is one."""
        self.start(())
        for target, path in self.reachable(state, back=back) if goals else ():
            if target.id in goals and (self._trips[target.id] < MAX_TRIPS or not heuristics.LIMIT_TRIPS):
                self._trips[target.id] += 1
                self.start(path)
                break
        return bool(self.path)

    def reset_trips(self, state: State) -> None:
        self._trips.pop(state.id, None)

    def is_usable(self, edge: Edge[GuiTransition], back: bool) -> bool:
        step = edge.samples[-1].step
        if step.option.kind not in _REPLAYABLE or step.option.argument == "home" or (step.option == BACK and not back):
            return False
        if edge.target in self.detached or (edge.source, edge.label, edge.target) in self._failed:
            return False
        outcomes = self._model.graph.outcomes(edge.source, edge.label)
        if len(outcomes) > 1 and edge.count * 4 < sum(other.count for other in outcomes):
            return edge is max(outcomes, key=lambda other: other.samples[-1].stamp)
        return not self._model.stats.is_known_to_crash(step.source, step.option)
