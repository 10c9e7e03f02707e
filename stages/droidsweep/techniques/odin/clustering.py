"""Hierarchical clustering of behaviours, and the test for an anomaly (3.4, algorithm 2)."""

import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from droidsweep.techniques.odin.behaviours import Behaviour, Fingerprint, Rule, Rules, fingerprint

MAJORITY = 0.75
THRESHOLD = 3.0
_LEAST_DEVIATION = 0.25  # of the mean

Cluster = list[Behaviour]


class Clustering(NamedTuple):
    rules: Rules
    usual: list[Cluster]  # the majority, largest first
    deviant: list[Cluster]
    clusters: int


def majority_of(sizes: Sequence[int], share: float = MAJORITY) -> list[int]:
    """The indices of the fewest clusters that hold that share of all samples."""
    chosen: list[int] = []
    held, needed = 0, share * sum(sizes)
    for index in sorted(range(len(sizes)), key=lambda index: -sizes[index]):
        if held >= needed:
            break
        chosen.append(index)
        held += sizes[index]
    return chosen


def scores(sizes: Sequence[int], share: float = MAJORITY) -> list[float]:
    """How many deviations each size lies below the majority's mean.

    Departure: the printed formula has the other sign, which no small cluster could pass. The deviation is the
    population's, and at least a quarter of the mean. So where the majority is one cluster, and has no deviation, a
    cluster of a quarter of its size scores 3.
    """
    usual = [sizes[index] for index in majority_of(sizes, share)]
    mean = statistics.fmean(usual)
    deviation = max(statistics.pstdev(usual), _LEAST_DEVIATION * mean)
    return [(mean - size) / deviation for size in sizes]


def cluster(
    behaviours: Sequence[Behaviour], threshold: float = THRESHOLD, share: float = MAJORITY
) -> Iterator[Clustering]:
    """Tests the clusters before any rule is applied, and after each round that merges some.

    Departure: the paper stops at the first anomaly. That is often a rare text, which would hide a rare page.
    """
    rules: Rules = frozenset()
    clusters, tested = _merged([[behaviour] for behaviour in behaviours], rules), 0
    while True:
        if len(clusters) != tested:
            sizes, tested = [len(members) for members in clusters], len(clusters)
            usual, scored = majority_of(sizes, share), scores(sizes, share)
            deviant = [clusters[i] for i, score in enumerate(scored) if score >= threshold and i not in usual]
            yield Clustering(rules, [clusters[index] for index in usual], deviant, len(clusters))
        if len(clusters) == 1 or len(rules) == len(Rule):
            return
        tries = [(rules | {rule}, _merged(clusters, rules | {rule})) for rule in Rule if rule not in rules]
        rules, clusters = max(tries, key=lambda tried: len(tried[1]))


def _merged(clusters: list[Cluster], rules: Rules) -> list[Cluster]:
    """Any member stands for its cluster."""
    found: dict[Fingerprint, Cluster] = {}
    for members in clusters:
        found.setdefault(fingerprint(members[0].outcome, rules), []).extend(members)
    return list(found.values())
