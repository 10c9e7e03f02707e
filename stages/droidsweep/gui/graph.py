"""A multigraph whose edges keep their concrete steps. What a node or a label means is the caller's business."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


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
        """An edge keeps its `keep` latest distinct steps. An older one leaves its weight to the next."""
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
            oldest, heir = edge.samples[:2]
            edge.samples[:2] = [heir._replace(weight=heir.weight + oldest.weight)]
        return edge

    def __iter__(self) -> Iterator[Edge[T]]:
        return (edge for node in self._leaving for edge in self.leaving(node))

    def outcomes(self, node: str, label: str) -> list[Edge[T]]:
        """More than one is non-determinism."""
        return list(self._leaving.get(node, {}).get(label, {}).values())

    def leaving(self, node: str) -> list[Edge[T]]:
        return [edge for outcomes in self._leaving.get(node, {}).values() for edge in outcomes.values()]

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

    def paths(self, start: str, usable: Callable[[Edge[T]], bool]) -> Iterator[tuple[str, tuple[Edge[T], ...]]]:
        """Each other node that usable edges reach, with a shortest path to it, nearest first."""
        reached = {start, None}
        queue: deque[tuple[str, tuple[Edge[T], ...]]] = deque([(start, ())])
        while queue:
            node, path = queue.popleft()
            for edge in self.leaving(node):
                if edge.target is not None and edge.target not in reached and usable(edge):
                    reached.add(edge.target)
                    queue.append((edge.target, (*path, edge)))
                    yield queue[-1]
