"""A graph of states whose edges can be followed on a device, and the cheapest ways through it."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from droidsweep.execute.scenario import Move
from droidsweep.gui.graph import shortest_paths
from droidsweep.screens.reader import Screen
from droidsweep.techniques.contrast.roles import Role

_SURE_ENOUGH = 0.25  # the share of an event's outcomes below which an edge is not planned on
_PRICE_OF_A_CHANGE = 2  # in moves; a way that only leads somewhere should leave the data alone


@dataclass(eq=False)
class Link:
    source: str
    event: str
    target: str
    count: int
    role: Role
    closes: bool  # it goes back to a page beneath
    affects_items: bool  # a list of the user's looked different afterwards
    moves: tuple[Move, ...]  # a sample: the typing that it needs, then the event. Empty if it is not to be repeated


Path = tuple[Link, ...]


class PageGraph:
    def __init__(self, screens: Mapping[str, Screen], links: Iterable[Link]) -> None:
        self.screens = screens  # one of each state
        self.links = list(links)

    @cached_property
    def leaving(self) -> dict[str, list[Link]]:
        return self._by(lambda link: link.source)

    @cached_property
    def _entering(self) -> dict[str, list[Link]]:
        return self._by(lambda link: link.target)

    @cached_property
    def _costs(self) -> dict[Link, float]:
        taken: Counter[tuple[str, str]] = Counter()
        for link in self.links:
            taken[link.source, link.event] += link.count
        shares = {link: link.count / taken[link.source, link.event] for link in self.links if _leads_on(link)}
        return {
            link: len(link.moves) - 2 * math.log(share) + _PRICE_OF_A_CHANGE * (link.role is Role.COMMIT)
            for link, share in shares.items()
            if share >= _SURE_ENOUGH
        }

    def _by(self, end: Callable[[Link], str]) -> dict[str, list[Link]]:
        found = defaultdict(list)
        for link in self._costs:
            found[end(link)].append(link)
        return found

    def alike(self, screen: Screen) -> list[str]:
        """The states of its page."""
        return [state for state, other in self.screens.items() if other.is_comparable(screen)]

    def openings(self, screen: Screen, state: str) -> list[Link]:
        """What was done on this page, in whichever state, and can be done on this screen. Its own state knows best."""
        found: dict[str, list[Link]] = {}
        for known in sorted(self.alike(screen), key=lambda other: other != state):
            for link in self.leaving[known]:
                is_offered = all(move.event in screen.options for move in link.moves) or not screen.is_own
                if is_offered and (link.event not in found or found[link.event][0].source == known):
                    found.setdefault(link.event, []).append(link)
        return [link for links in found.values() for link in links]

    def ways_from(self, openings: Iterable[Link], passes: Callable[[str], bool] = lambda _: True) -> dict[str, Path]:
        """To each state in reach that `passes`, nearest first."""

        def onward(state: str) -> Iterable[tuple[Link, str]]:
            return ((link, link.target) for link in (self.leaving[state] if state else openings) if passes(link.target))

        return {state: path for state, path in shortest_paths([""], onward, cost=self._costs.__getitem__) if state}

    def ways_to(self, goals: Iterable[str], passes: Callable[[str], bool] = lambda _: True) -> dict[str, Path]:
        def backward(state: str) -> Iterable[tuple[Link, str]]:
            return ((link, link.source) for link in self._entering[state] if passes(link.source))

        return {state: path[::-1] for state, path in shortest_paths(goals, backward, cost=self._costs.__getitem__)}


def _leads_on(link: Link) -> bool:
    return bool(link.moves) and (link.role is not Role.IDLE or link.source != link.target)


def moves_along(path: Iterable[Link]) -> list[Move]:
    return [move for link in path for move in link.moves]
