"""Random seed tests (4.1)."""

from collections import Counter
from collections.abc import Iterable

from droidsweep.execute.scenario import Move
from droidsweep.gui.actions import SetText, Wait
from droidsweep.gui.trace import EndReason, Trace
from droidsweep.techniques.contrast.page_graph import Link, Path, moves_along
from droidsweep.techniques.contrast.roles import Role
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.contrast.walker import Walker
from droidsweep.techniques.genie.weights import Weights, step

_ERRANDS = 0.85  # how often the next moves head for a known change, and are not chosen by weight
_HOMECOMING = 3  # moves, at most
_BACK = "press-key back"


class Seeder:
    """Departure: fifteen random events on a wiped app seldom change anything, and so have no effect to check.

    So a seed mostly runs errands: it goes to an event that the model knows to change something, does it, and comes
    back to a page that it has seen, where the change shows.
    """

    def __init__(self, walker: Walker, length: int) -> None:
        self._walker, self._length = walker, length
        self._weights = Weights()
        self._tried: Counter[tuple[str, str]] = Counter()

    def seed(self) -> Trace:
        walker = self._walker
        walker.begin()
        for _ in range(self._length):
            if walker.length >= self._length - 2 or not walker.is_alive():
                break
            if walker.rng.random() < _ERRANDS and (errand := self._errand()):
                if walker.travel(errand, self._length, self._rows()):
                    self._come_home()
            else:
                step(walker, self._weights)
        self._come_home()
        return walker.session.finish(EndReason.DONE)

    def _errand(self) -> Path | None:
        walker = self._walker
        openings, ways = walker.routes()
        paths: list[Path] = [(link,) for link in openings]
        paths += [(*way, link) for state, way in ways.items() for link in walker.graph.leaving[state]]
        left = self._length - walker.length
        paths = [path for path in paths if self._changes(path[-1]) and len(moves_along(path)) <= left]
        if not paths:
            return None
        chosen = min(paths, key=lambda path: self._reluctance(path) * walker.rng.uniform(1, 2))
        self._tried.update([name := self._name(chosen[-1]), (name[0], "")])
        return chosen

    def _changes(self, link: Link) -> bool:
        is_left_filled = link.role is Role.LEAVE and len(link.moves) > 1  # which saves, in many apps
        is_tick = link.role is Role.ENTER and not link.event.startswith(SetText.kind)
        return self._walker.graph.screens[link.target].is_own and (
            link.role is Role.COMMIT or is_left_filled or is_tick
        )

    def _reluctance(self, path: Path) -> float:
        """The user's items matter most, and the settings least. No page may take all the turns."""
        screens, last = self._walker.graph.screens, path[-1]
        in_settings = any(screens[link.source].is_settings for link in path)
        is_on_item = any(move.row for move in moves_along(path)) and bool(screens[path[0].source].data)
        place, event = self._name(last)
        turns = (1 + self._tried[place, event]) * (4 + self._tried[place, ""]) ** 0.5
        dullness = 30 if in_settings else 1 if last.affects_items else 2 if is_on_item else 5
        return float(turns * (6 + len(path)) * dullness)

    def _name(self, link: Link) -> tuple[str, str]:
        return self._walker.graph.screens[link.source].place, link.event

    def _run(self) -> Run:
        return Run(Trace("", self._walker.session.steps, EndReason.DONE), self._walker.read)

    def _rows(self) -> list[str]:
        """Bugs gather where several things are done to one item."""
        return [move.row for move in self._run().moves if move.row] if self._walker.rng.random() < 0.7 else []

    def _come_home(self) -> None:
        walker = self._walker
        for _ in range(_HOMECOMING):
            run = self._run()
            if not run.below[-1] or (run.came_from[-1] is not None and run.last.page.window == ""):
                return
            ways_back = [link for link in walker.routes()[0] if link.event.startswith(_BACK)]
            if any(not walker.graph.screens[link.target].is_own for link in ways_back):
                return
            if walker.length >= self._length or not walker.do(_BACK):
                return


def with_whole_waits(moves: Iterable[Move]) -> list[Move]:
    """A flow looks for a widget in many short waits, and each would be a position to insert at."""
    merged: list[Move] = []
    for move in moves:
        if isinstance(move.action, Wait) and merged and isinstance(last := merged[-1].action, Wait):
            merged[-1] = move._replace(action=Wait(last.duration_ms + move.action.duration_ms))
        else:
            merged.append(move)
    return merged
