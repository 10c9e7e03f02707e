"""The independent traces that can be put in at one position of a seed (3.4, within the bounds of 4.2)."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import NamedTuple

from droidsweep.execute.scenario import Move
from droidsweep.gui import actions as a
from droidsweep.gui.tree import Flag
from droidsweep.screens.reader import Screen
from droidsweep.screens.text import words
from droidsweep.techniques.contrast.moves import aimed
from droidsweep.techniques.contrast.page_graph import Link, PageGraph, Path, moves_along
from droidsweep.techniques.contrast.roles import Role
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.contrast.survey import state_of
from droidsweep.techniques.genie.independence import active_views

MOST_SIBLINGS = 3
MOST_REPEATS = 2  # of one self-loop event
# Departure: these come back to any screen and are about no view, so they are independent of every seed.
INTERRUPTIONS = (a.StopStart(), a.Relaunch())


class Loop(NamedTuple):
    moves: tuple[Move, ...]  # the first is aimed at the pivot; the others find their rows when they run
    changes: bool  # whether it is expected to change data
    in_settings: bool = False
    echoes: str = ""  # "earlier" or "later", if the seed itself makes these moves

    @property
    def events(self) -> tuple[str, ...]:
        return tuple(move.event for move in self.moves)


class Search:
    def __init__(self, graph: PageGraph, rng: Random, longest: int, most: int) -> None:
        self._graph, self._rng, self._longest, self._most = graph, rng, longest, most
        self._known: dict[tuple[object, ...], list[Loop]] = {}

    def at(self, seed: Run, pivot: int) -> list[Loop]:
        screen = seed.screens[pivot]
        if not screen.is_own or screen.page.window == "drawer":  # all that a drawer offers leaves its page
            return []
        active = active_views(seed, pivot)
        found: dict[tuple[str, ...], Loop] = {}
        for loop in (*self._from_seed(seed, pivot), *self._in_model(screen)):
            for first in self._starts(loop.moves[0], seed, pivot, active):
                found.setdefault((first.row, *loop.events), loop._replace(moves=(first, *loop.moves[1:])))
        interruptions = [Loop((Move(action, event=action.kind),), False) for action in INTERRUPTIONS]
        return [*interruptions * (not screen.is_menu and not _is_speed_dial(seed, pivot)), *found.values()][
            : self._most
        ]

    def _starts(self, move: Move, seed: Run, pivot: int, active: set[int]) -> Iterator[Move]:
        """Definition 5: it begins on a view that is not active. A button in a row of buttons is never in the way."""
        screen = seed.screens[pivot]
        options = screen.options.get(move.event, [])
        if not isinstance(move.action, a.WidgetAction):
            yield from [move] * len(options)
            return
        positions = [option.position for option in options if option.position is not None]
        free = [p for p in positions if p not in active or screen.items[p] is None]
        awaited = {later.row for later in seed.moves[pivot:]}
        free.sort(key=lambda p: (screen.row_of(p) in awaited, self._rng.random()))
        yield from (aimed(move, screen, position) for position in free[:MOST_SIBLINGS])

    def _from_seed(self, seed: Run, pivot: int) -> Iterator[Loop]:
        """Departure: first comes what the seed itself does on this page, done to another item."""
        screen = seed.screens[pivot]
        ends = {loop.start: loop.stop for loop in seed.loops}
        for start in ends:
            stop = start
            while screen.is_comparable(seed.screens[start]) and ends.get(stop, 10**9) - start <= self._longest:
                stop = ends[stop]
                span = range(start, stop)
                if seed.roles[start] not in (Role.IDLE, Role.LEAVE) and seed.roles[stop - 1] is not Role.IDLE:
                    echoes = "earlier" if start < pivot else "later"
                    yield Loop(
                        tuple(seed.moves[start:stop]),
                        bool(seed.changes(span)),
                        seed.sets_something(span),
                        echoes=echoes,
                    )

    def _in_model(self, screen: Screen) -> list[Loop]:
        key = state_of(screen), frozenset(screen.options)
        if key not in self._known:
            paths = self._paths(screen)
            closed = [path for path in paths if self._graph.screens[path[-1].target].is_comparable(screen)]
            self._known[key] = [self._loop(path) for path in (*paths, *islice(self._pairs(closed), self._most // 10))]
        return self._known[key]

    def _paths(self, screen: Screen) -> list[Path]:
        """Departure: the paper's breadth-first search spends its bound on variants of the first few events.

        This one takes, shortest first, one loop through each edge. None goes back past the pivot, whose page would
        then be opened anew, and rightly be empty.
        """
        graph = self._graph
        home = set(graph.alike(screen))

        def passes(state: str) -> bool:
            return state not in home and graph.screens[state].page.window != "gone"

        openings = [link for link in graph.openings(screen, state_of(screen)) if not _leaves(link)]
        back = graph.ways_to(sorted(home), passes)
        outward: list[Path] = [(link,) for link in openings]
        outward += [
            (*way, link) for state, way in graph.ways_from(openings, passes).items() for link in graph.leaving[state]
        ]
        paths = []
        for way in outward:
            whole = (*way, *back.get(way[-1].target, ()))
            path = whole if self._is_stacked(whole, screen) else way  # else the run finds its own way back
            if self._is_stacked(path, screen) and self._is_within_bounds(path):
                paths.append(path)
        self._rng.shuffle(paths)
        return sorted(paths, key=len)

    def _is_stacked(self, path: Path, pivot: Screen) -> bool:
        """Where closing a page leads depends on the way there, so it must lead to a page that this path has opened."""
        stack = [pivot.place]
        for link in path:
            target = self._graph.screens[link.target]
            if target.place in stack:
                del stack[stack.index(target.place) + 1 :]
            elif link.closes or link.role in (Role.LEAVE, Role.CANCEL) or target.page.window == "gone":
                return False
            else:
                stack.append(target.place)
        return True

    def _pairs(self, paths: list[Path]) -> Iterator[Path]:
        """Two short loops in a row."""
        short = paths[:20]
        for _ in range(len(short) ** 2 // 8):
            if self._is_within_bounds(path := (*self._rng.choice(short), *self._rng.choice(short))):
                yield path

    def _is_within_bounds(self, path: Path) -> bool:
        repeats = Counter(link.event for link in path if link.source == link.target)
        return len(moves_along(path)) <= self._longest and max(repeats.values(), default=0) <= MOST_REPEATS

    def _loop(self, path: Path) -> Loop:
        in_settings = any(self._graph.screens[link.source].is_settings for link in path if _changes(link))
        return Loop(tuple(moves_along(path)), any(map(_changes, path)), in_settings)


def _leaves(link: Link) -> bool:
    return link.closes or link.role in (Role.LEAVE, Role.CANCEL, Role.SCROLL)


def _changes(link: Link) -> bool:
    return link.role in (Role.COMMIT, Role.ENTER) or (len(link.moves) > 1 and link.role is not Role.CANCEL)


def _is_speed_dial(seed: Run, pivot: int) -> bool:
    """A floating button has unfolded more of them. That is a menu too, though it has no window."""

    def floating(index: int) -> int:
        names = (words(widget.short_id).split() for widget in seed.screens[index].tree if widget.has(Flag.CLICKABLE))
        return sum("fab" in name or "floating" in name for name in names)

    earlier = (index for index in range(pivot) if seed.screens[index].page == seed.screens[pivot].page)
    return any(0 < floating(index) < floating(pivot) for index in earlier)
