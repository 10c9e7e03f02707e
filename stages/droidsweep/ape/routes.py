"""Plans and follows paths through the model, and detaches the states that they fail to reach (section III-D)."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice

from droidsweep.ape.model import Model, State
from droidsweep.ape.refinement import Move
from droidsweep.ape.screen import Screen
from droidsweep.gui.actions import LongTap, PressKey, Scroll, SetText, Swipe, Tap
from droidsweep.gui.graph import Edge
from droidsweep.replay.options import BACK, Option

MAX_REACH = 80  # states that one search looks at
MAX_TRIPS = 3  # to one goal in a trace, since a widget was last visited there
_REPLAYABLE = (Tap.kind, LongTap.kind, Scroll.kind, SetText.kind, PressKey.kind, Swipe.kind)

Path = tuple[Edge[Move], ...]


class Routes:
    def __init__(self, model: Model) -> None:
        self._model = model
        self.detached: set[str] = set()
        self._failed: set[tuple[str, str, str | None]] = set()  # in this trace, whose data may not allow them
        self._trips: Counter[str] = Counter()
        self._path: Path = ()
        self._taken: Edge[Move] | None = None
        self.has_just_moved = False  # whether a path led to the present state

    def restart(self) -> None:
        self._failed.clear()
        self._trips.clear()
        self.detached.intersection_update(self._model.by_id)
        self.start(())

    def start(self, path: Path) -> None:
        self._path, self._taken = path, None

    def excuse(self) -> None:
        """The last edge is not taken as it was recorded, and so is not to blame for where it leads."""
        self._taken = None

    def arrive(self, state: State) -> None:
        """Attaches the state again, and checks it against what the last edge promised."""
        self.detached.discard(state.id)
        edge, self._taken = self._taken, None
        self.has_just_moved = edge is not None
        if edge is None or edge.target is None or edge.target == state.id:
            return
        if edge.target in self._model.by_id:  # else the model was rebuilt, and the edge is not to blame
            self._failed.add((edge.source, edge.label, edge.target))
            self.detached.add(edge.target)
        self._path = ()

    def next(self, screen: Screen, state: State) -> Move | None:
        """The buffered path's next move, with the option for this screen."""
        if not self._path or self._path[0].source != state.id:
            self._path = ()
            return None
        edge, self._path = self._path[0], self._path[1:]
        move = edge.samples[-1].step
        subject = move.source.subject(move.option)
        options = [option for option in screen.content.subjects if screen.action(option, state.naming) == edge.label]
        if not options:
            self._failed.add((edge.source, edge.label, edge.target))
            self._path = ()
            return None
        self._taken = edge
        best = max(options, key=lambda option: (screen.subject(option) == subject, option == move.option))
        return move._replace(option=best)

    def reach(self, state: State, *, back: bool) -> Iterator[tuple[State, Path]]:
        """Attached states and the paths to them, nearest first. Those without `back` lie ahead."""
        paths = self._model.graph.paths(state.id, lambda edge: self.is_usable(edge, back))
        return ((self._model.by_id[node], path) for node, path in islice(paths, MAX_REACH))

    def head_for(self, state: State, goals: Collection[str], *, back: bool) -> bool:
        """Buffers a path to the nearest goal, if there is one."""
        self.start(())
        for target, path in self.reach(state, back=back) if goals else ():
            if target.id in goals and self._trips[target.id] < MAX_TRIPS:
                self._trips[target.id] += 1
                self.start(path)
                break
        return bool(self._path)

    def has_paid(self, state: State) -> None:
        """Departure: a goal whose trips never pay is given up, or two of them could send a trace to and fro."""
        self._trips.pop(state.id, None)

    def is_usable(self, edge: Edge[Move], back: bool) -> bool:
        move = edge.samples[-1].step
        if not _is_replayable(move.option) or (move.option == BACK and not back):
            return False
        if edge.target in self.detached or (edge.source, edge.label, edge.target) in self._failed:
            return False
        outcomes = self._model.graph.outcomes(edge.source, edge.label)
        if len(outcomes) > 1 and edge.count * 4 < sum(other.count for other in outcomes):
            return edge is max(outcomes, key=lambda other: other.samples[-1].stamp)
        return not self._model.experience.is_fatal(move.source, move.option)


def _is_replayable(option: Option) -> bool:
    return option.kind in _REPLAYABLE and option.argument != "home"
