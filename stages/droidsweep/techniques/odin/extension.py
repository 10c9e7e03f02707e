"""Manifesting behaviours (3.3): many inputs that reach a state, each extended by one of its events.

Departure: the paper wipes the app and replays an input for each behaviour. Here a walk begins with a calibrated input
and goes on after its event, so every move is a behaviour. A page and event starts with few histories, not 200.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

from droidsweep.base.heuristics import heuristic
from droidsweep.gui.trace import EndReason, Trace
from droidsweep.screens.options import Option
from droidsweep.screens.purpose import Purpose
from droidsweep.techniques.contrast.page_graph import PageGraph
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.contrast.walker import Walker
from droidsweep.techniques.odin.behaviours import is_judged
from droidsweep.techniques.odin.calibration import replay
from droidsweep.techniques.odin.model import Word, layout_of

_WALK = 45  # moves
_WINDOW = 40  # pairs that are worked on at a time, so that a small budget finishes some
_PER_WALK = 3
_ROWS = 10  # of a list, that each get the event before its pair counts as done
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
    def __init__(self, walker: Walker, pairs: list[Pair], inputs: Iterable[Word], first: int, most: int) -> None:
        """`inputs` are calibration's. A pair gets `first` histories, and up to `most` if the budget lasts."""
        self._walker, self._pairs, self._first, self._most = walker, pairs, first, most
        self._counts: Counter[Pair] = Counter()
        self._outcomes: defaultdict[Pair, set[str]] = defaultdict(set)
        self._missed: Counter[Pair] = Counter()
        self._this_walk: Counter[Pair] = Counter()
        self._rows: defaultdict[Pair, Counter[str]] = defaultdict(Counter)
        self._with_new_rows: set[Pair] = set()
        self._places = {(layout_of(screen), screen.place) for screen in walker.graph.screens.values()}
        self._inputs = list(inputs)
        self._extended: Counter[str] = Counter()  # by the layout that an input ends in

    def run(self) -> None:
        session = self._walker.session
        while not session.meter.exhausted and (window := self._window()):
            self._this_walk.clear()
            self._begin(window)
            for _ in range(_WALK):
                if self._walker.length >= _WALK or session.meter.exhausted or not self._walker.is_alive():
                    break
                if not self._move([p for p in window if self._this_walk[p] < _PER_WALK or p in self._with_new_rows]):
                    break
            if not self._this_walk:
                self._missed.update(window)
            session.finish(EndReason.DONE)

    def _begin(self, window: list[Pair]) -> None:
        """With a calibrated input for the least extended state of a page that lacks histories."""
        walker, wanted = self._walker, {place for place, _ in window}
        layouts = {layout for layout, place in self._places if place in wanted}
        walker.begin()
        if inputs := [word for word in self._inputs if word.layouts[-1] in layouts]:
            word = min(inputs, key=lambda word: (self._extended[word.layouts[-1]], walker.rng.random()))
            self._extended[word.layouts[-1]] += 1
            replay(walker, word)

    def _window(self) -> list[Pair]:
        """Every pair has its first histories before any has more, unless the outcomes of one disagree."""
        reachable = [pair for pair in self._pairs if self._missed[pair] < _PATIENCE]
        while reachable:
            if found := list(filter(self._lacks_histories, reachable))[:_WINDOW]:
                return found
            if self._first >= self._most:
                break
            self._first = min(self._most, 2 * self._first)
        return []

    def _lacks_histories(self, pair: Pair) -> bool:
        wanted = min(self._most, 2 * self._first) if len(self._outcomes[pair]) > 1 else self._first
        return self._counts[pair] < wanted or pair in self._with_new_rows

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
        if event in walker.screen.options and walker.take(self._least_tried(pair)):
            self._counts[pair] += 1
            self._this_walk[pair] += 1
            self._missed[pair] = 0
            self._outcomes[pair].add(layout_of(walker.screen))
            if purpose & Purpose.CANCEL:
                self._reopen()
        else:
            self._missed[pair] += 1

    def _least_tried(self, pair: Pair) -> Option:
        """Rows take turns, or chance could make a rare one look usual."""
        screen, tried = self._walker.screen, self._rows[pair]
        rows = {"" if o.position is None else screen.row_of(o.position): o for o in screen.options[pair[1]]}
        row = min(rows, key=lambda row: (tried[row], self._walker.rng.random()))
        tried[row] += 1
        self._with_new_rows.discard(pair)
        self._with_new_rows.update([pair] if len(tried) < _ROWS and rows.keys() - tried.keys() else [])
        return rows[row]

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
                self._with_new_rows.difference_update(absent)
                self._this_walk.update(absent)
                return True
        if walker.length == 0:
            self._missed.update(wanted)
        return walker.length > 0 and walker.do("press-key back") and walker.screen.is_own
