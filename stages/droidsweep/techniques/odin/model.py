"""Odin's GUI model (3.2): layouts that accept the same events merge, as long as the model stays deterministic.

It is SwiftHand's state merging, in the blue-fringe order. Departure: two layouts accept the same events if their
widgets have the same names, where the paper maps one tree to the other. That can be hashed, and need not be
asked of every pair.
"""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from sys import intern
from typing import NamedTuple

from droidsweep.gui.actions import Scroll, SetText
from droidsweep.screens.inputs import Style, style_of
from droidsweep.screens.reader import Screen
from droidsweep.screens.text import digest
from droidsweep.techniques.contrast.run import Run

LONGEST_INPUT = 60
STYLE = ", with text that is "
_CANDIDATES = 6  # Departure: a node is tried against so many of the oldest, and of the newest, states of its layout


class Word(NamedTuple):
    """A trace as the model sees it. Event i leads from layout i to the next."""

    trace: str
    layouts: Sequence[str]
    events: Sequence[str]


@lru_cache(maxsize=20_000)
def layout_of(screen: Screen) -> str:
    """The page and its events. Scrolls are left out, since they depend on the length of a list."""
    return digest(screen.page[:2], sorted(event for event in screen.options if not event.startswith(Scroll.kind)))


def word_of(run: Run) -> Word:
    events = []
    for event, step in zip(run.events[:LONGEST_INPUT], run.trace.steps[1:], strict=False):
        style = style_of(step.action.text) if isinstance(step.action, SetText) else Style.VALID
        events.append(intern(event if style is Style.VALID else f"{event}{STYLE}{style}"))
    return Word(run.trace.id, [layout_of(screen) for screen in run.screens[: len(events) + 1]], events)


@dataclass
class Model:
    """A state is named by its layout, a slash and a number. `edges` has the target of each state and event."""

    start: str | None = None
    edges: dict[str, dict[str, str]] = field(default_factory=dict)
    kept: dict[str, int] = field(default_factory=dict)  # of each trace, the number of layouts

    def path(self, word: Word) -> list[str]:
        """The states of the longest beginning that it accepts."""
        states: list[str] = []
        for state in self._follow(word):
            if state is None:
                break
            states.append(state)
        return states

    def states_of(self, word: Word) -> list[str | None]:
        """For a trace that it was not mined from. Where it is surprised, it goes on in the layout's oldest state."""
        return list(self._follow(word, recovers=True))

    def _follow(self, word: Word, *, recovers: bool = False) -> Iterator[str | None]:
        state = self.start
        for layout, event in zip(word.layouts, (*word.events, ""), strict=True):
            if state is None or layout_in(state) != layout:
                state = f"{layout}/0" if recovers and f"{layout}/0" in self.edges else None
            yield state
            state = self.edges[state].get(event) if state else None

    def inputs_per_state(self, words: Iterable[Word]) -> Counter[str]:
        reached = Counter(dict.fromkeys(self.edges, 0))
        for word in words:
            reached.update(set(self.path(word)))
        return reached

    @cached_property
    def entering(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {state: set() for state in self.edges}
        for source, edges in self.edges.items():
            for target in edges.values():
                found[target].add(source)
        return found


def layout_in(state: str) -> str:
    return state.partition("/")[0]


def mine(words: Sequence[Word]) -> Model:
    """It starts at the commonest first layout, as one slow start may have shown a splash screen."""
    if not words:
        return Model()
    tree = _PrefixTree(Counter(word.layouts[0] for word in words).most_common(1)[0][0])
    kept = {word.trace: tree.add(word) for word in words}
    states = tree.merge()
    names = {node: f"{layout}/{number}" for layout, nodes in states.items() for number, node in enumerate(nodes)}
    edges = {
        name: {event: names[child] for event, child in tree.children[node].items()} for node, name in names.items()
    }
    return Model(names[0], edges, kept)


class _PrefixTree:
    def __init__(self, start: str) -> None:
        self.layouts = [start]
        self.children: list[dict[str, int]] = [{}]

    def add(self, word: Word) -> int:
        """How many of its layouts were kept. Where the same input led elsewhere before, the rest is dropped."""
        node = 0
        if self.layouts[node] != word.layouts[0]:
            return 0
        for kept, (event, layout) in enumerate(zip(word.events, word.layouts[1:], strict=True), 1):
            if event not in self.children[node]:
                self.children[node][event] = self._new(layout)
            node = self.children[node][event]
            if self.layouts[node] != layout:
                return kept
        return len(word.layouts)

    def _new(self, layout: str) -> int:
        self.layouts.append(layout)
        self.children.append({})
        return len(self.layouts) - 1

    def merge(self) -> dict[str, list[int]]:
        """The nodes that remain, by layout, oldest first."""
        states = {self.layouts[0]: [0]}
        red = {0}
        blue = deque((0, event) for event in self.children[0])
        while blue:
            parent, event = blue.popleft()
            node = self.children[parent][event]
            alike = states.setdefault(self.layouts[node], [])
            for state in (*alike[:_CANDIDATES], *reversed(alike[_CANDIDATES:][-_CANDIDATES:] if alike else ())):
                self.children[parent][event] = state
                if (added := self._fold(state, node)) is not None:
                    blue.extend(edge for edge in added if edge[0] in red)
                    break
            else:
                self.children[parent][event] = node
                alike.append(node)
                red.add(node)
                blue.extend((node, other) for other in self.children[node])
        return states

    def _fold(self, state: int, node: int) -> list[tuple[int, str]] | None:
        """Lays the tree below `node` over the graph at `state`. Returns the new edges, or None with nothing changed."""
        added: list[tuple[int, str]] = []
        pending = deque([(state, node)])
        layouts, children = self.layouts, self.children
        while pending:
            into, other = pending.popleft()
            for event, child in children[other].items():
                known = children[into].get(event)
                if known is None:
                    children[into][event] = child
                    added.append((into, event))
                elif layouts[known] == layouts[child]:
                    pending.append((known, child))
                else:
                    for parent, name in added:
                        del children[parent][name]
                    return None
        return added
