"""Manifesting behaviours (3.3): many inputs that reach a state, each extended by one of its events.

Departure: the paper wipes the app and replays an input for each behaviour. Here a walk goes on after its event, and is
the input of the next, so every move is a behaviour. A page and event starts with few histories, not 200.
"""

from collections import Counter, defaultdict

from droidsweep.base.heuristics import heuristic
from droidsweep.gui.trace import EndReason, Trace
from droidsweep.screens.purpose import Purpose
from droidsweep.techniques.contrast.page_graph import PageGraph
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.contrast.walker import Walker
from droidsweep.techniques.odin.behaviours import is_judged
from droidsweep.techniques.odin.model import layout_of

_WALK = 45  # moves
_WINDOW = 40  # pairs that are worked on at a time, so that a small budget finishes some
_PER_WALK = 3
_WANDERS = 0.12  # how often a move is random, which makes the histories differ
_PATIENCE = 12  # tries in a row that do not reach a pair

REOPEN = heuristic("odin.reopen", "Open a page again after it was used and then cancelled.")

Pair = tuple[str, str]  # a place, and an event


def pairs_of(graph: PageGraph) -> list[Pair]:
    """The commonest first, and the settings last."""
    counts: Counter[Pair] = Counter()
    settings = set()
    for link in graph.links:
        screen = graph.screens[link.source]
        if link.moves and screen.is_own and is_judged(link.moves[-1].event):
            counts[screen.place, link.moves[-1].event] += link.count
            settings.update([screen.place] * screen.is_settings)
    visits: Counter[str] = Counter()
    for (place, _), count in counts.items():
        visits[place] += count
    return sorted(counts, key=lambda pair: (pair[0] in settings, -visits[pair[0]], -counts[pair], pair))


class Extender:
    def __init__(self, walker: Walker, pairs: list[Pair], first: int, most: int) -> None:
        """A pair gets `first` histories, or `most` once its outcomes disagree."""
        self._walker, self._pairs, self._first, self._most = walker, pairs, first, most
        self._counts: Counter[Pair] = Counter()
        self._outcomes: defaultdict[Pair, set[str]] = defaultdict(set)
        self._missed: Counter[Pair] = Counter()
        self._this_walk: Counter[Pair] = Counter()

    def run(self) -> None:
        session = self._walker.session
        while not session.meter.exhausted and (window := self._window()):
            self._this_walk.clear()
            self._walker.begin()
            for _ in range(_WALK):
                if self._walker.length >= _WALK or session.meter.exhausted or not self._walker.is_alive():
                    break
                if not self._move([pair for pair in window if self._this_walk[pair] < _PER_WALK]):
                    break
            if not self._this_walk:
                self._missed.update(window)
            session.finish(EndReason.DONE)

    def _window(self) -> list[Pair]:
        """Every pair has its first histories before any has more, unless the outcomes of one disagree."""
        reachable = [pair for pair in self._pairs if self._missed[pair] < _PATIENCE]
        while reachable:
            if found := [pair for pair in reachable if self._counts[pair] < self._wanted(pair)][:_WINDOW]:
                return found
            if self._first >= self._most:
                break
            self._first = min(self._most, 2 * self._first)
        return []

    def _wanted(self, pair: Pair) -> int:
        return min(self._most, 2 * self._first) if len(self._outcomes[pair]) > 1 else self._first

    def _move(self, wanted: list[Pair]) -> bool:
        walker = self._walker
        place, events = walker.screen.place, walker.events()
        if events and walker.rng.random() < _WANDERS:
            self._do(walker.rng.choice(events))
        elif here := [event for at, event in wanted if at == place and event in events]:
            self._do(walker.rng.choices(here, [1 / (1 + self._this_walk[place, event]) ** 2 for event in here])[0])
        elif wanted:
            return self._go(wanted)
        return bool(wanted)

    def _do(self, event: str) -> None:
        walker = self._walker
        pair, position = (walker.screen.place, event), walker.screen.options[event][0].position
        purpose = walker.screen.purpose(position)
        if event.startswith("tap") and walker.rng.random() < (0.6 if purpose & Purpose.SUBMIT else 0.2):
            walker.fill()
        if walker.do(event):
            self._counts[pair] += 1
            self._this_walk[pair] += 1
            self._missed[pair] = 0
            self._outcomes[pair].add(layout_of(walker.screen))
            if purpose & Purpose.CANCEL:
                self._reopen()
        else:
            self._missed[pair] += 1

    def _reopen(self) -> None:
        """Departure: what a cancelled page leaves behind shows when it opens next, which a walk may never get to."""
        walker = self._walker
        run = Run(Trace("", walker.session.steps, EndReason.DONE), walker.read)
        opener = run.came_from[-1]
        if opener is not None and opener < len(run) - 2 and not walker.session.meter.exhausted and REOPEN:
            walker.do(run.events[opener])

    def _go(self, wanted: list[Pair]) -> bool:
        walker, graph = self._walker, self._walker.graph
        places = {place for place, _ in wanted}
        for state, way in walker.routes()[1].items():
            screen = graph.screens[state]
            if screen.place in places and (
                there := [p for p in wanted if p[0] == screen.place and p[1] in screen.options]
            ):
                walker.travel(way, _WALK)
                absent = [p for p in there if p[0] != walker.screen.place or p[1] not in walker.screen.options]
                self._missed.update(absent)
                self._this_walk.update(absent)
                return True
        if walker.length == 0:
            self._missed.update(wanted)
        return walker.length > 0 and walker.do("press-key back") and walker.screen.is_own
