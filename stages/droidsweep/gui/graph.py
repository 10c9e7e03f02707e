"""Shortest paths in any graph, and a multigraph whose edges keep their concrete steps."""

import heapq
import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")
N = TypeVar("N", bound=Hashable)
E = TypeVar("E")


def shortest_paths(
    starts: Iterable[N],
    neighbours: Callable[[N], Iterable[tuple[E, N]]],
    *,
    cost: Callable[[E], float] = lambda _: 1,
    usable: Callable[[E], bool] = lambda _: True,
    limit: float = math.inf,
) -> Iterator[tuple[N, tuple[E, ...]]]:
    """Lazily yields the starts and then each reachable node, nearest first, with the edges of a cheapest path to it.

    `neighbours` gives a node's edges, each with its target. Of equal paths, the one found first wins. `usable` is asked
    only about an edge that would shorten a path. Once `limit` nodes are found, no more nodes' edges are looked at.
    """
    distances: dict[N, float] = dict.fromkeys(starts, 0)
    order = count()
    queue: list[tuple[float, int, N, tuple[E, ...]]] = [(0, next(order), node, ()) for node in distances]
    while queue:
        distance, _, node, path = heapq.heappop(queue)
        if distance > distances[node]:
            continue
        yield node, path
        for edge, target in neighbours(node) if len(distances) < limit else ():
            total = distance + cost(edge)
            if total < distances.get(target, math.inf) and usable(edge):
                distances[target] = total
                heapq.heappush(queue, (total, next(order), target, (*path, edge)))


def reachable(starts: Iterable[N], neighbours: Callable[[N], Iterable[N]]) -> set[N]:
    """The starts, and each node that they lead to."""
    seen = set(pending := list(starts))
    while pending:
        fresh = set(neighbours(pending.pop())) - seen
        seen |= fresh
        pending += fresh
    return seen


class Sample(NamedTuple, Generic[T]):
    step: T
    stamp: int  # when it was last taken; no two samples share one
    weight: int = 1  # how many steps it stands for


@dataclass(eq=False, slots=True)
class Edge(Generic[T]):
    source: str
    label: str
    target: str | None  # None leads out of the graph
    samples: list[Sample[T]] = field(default_factory=list)  # oldest first
    count: int = 0  # the sum of their weights


class Graph(Generic[T]):
    def __init__(self, keep: int) -> None:
        """An edge keeps its `keep` latest distinct steps. The weight of a dropped one is added to the next."""
        self._keep = keep
        self._leaving: dict[str, dict[str, dict[str | None, Edge[T]]]] = {}
        self._entering: dict[str | None, dict[tuple[str, str], Edge[T]]] = {}

    def add(self, source: str, label: str, target: str | None, sample: Sample[T]) -> Edge[T]:
        """Samples must reach an edge in the order of their stamps."""
        outcomes = self._leaving.setdefault(source, {}).setdefault(label, {})
        if (edge := outcomes.get(target)) is None:
            edge = outcomes[target] = self._entering.setdefault(target, {})[source, label] = Edge(source, label, target)
        edge.count += sample.weight
        for index, known in enumerate(edge.samples):
            if known.step == sample.step:
                sample = sample._replace(weight=sample.weight + edge.samples.pop(index).weight)
                break
        edge.samples.append(sample)
        if len(edge.samples) > self._keep:
            oldest, following = edge.samples[:2]
            edge.samples[:2] = [following._replace(weight=following.weight + oldest.weight)]
        return edge

    def __iter__(self) -> Iterator[Edge[T]]:
        return (edge for node in self._leaving for edge in self.leaving(node))

    def outcomes(self, node: str, label: str) -> list[Edge[T]]:
        """The edges of one action. More than one means non-determinism."""
        return list(self._leaving.get(node, {}).get(label, {}).values())

    def leaving(self, node: str) -> list[Edge[T]]:
        return [edge for outcomes in self._leaving.get(node, {}).values() for edge in outcomes.values()]

    def neighbours(self, node: str) -> list[tuple[Edge[T], str]]:
        return [(edge, edge.target) for edge in self.leaving(node) if edge.target is not None]

    def entering(self, node: str) -> list[Edge[T]]:
        return list(self._entering.get(node, {}).values())

    def remove(self, node: str) -> list[Edge[T]]:
        """Takes out the edges that touch `node`, and returns them."""
        edges = self.leaving(node) + [edge for edge in self.entering(node) if edge.source != node]
        for edge in edges:
            del self._leaving[edge.source][edge.label][edge.target]
            del self._entering[edge.target][edge.source, edge.label]
        self._leaving.pop(node, None)
        self._entering.pop(node, None)
        return edges
