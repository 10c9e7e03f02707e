"""Zhang and Shasha's tree edit distance, compiled by numba. Nodes are in post-order."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
F = TypeVar("F", bound=Callable[..., Any])


def mapping(
    labels: Sequence[int], leaves: Sequence[int], other_labels: Sequence[int], other_leaves: Sequence[int]
) -> list[tuple[int, int]]:
    """The pairs that a shortest script between two forests keeps. `leaves` has each node's leftmost leaf."""
    # One more root on each side makes the forests trees.
    arrays = [np.array([*values, last], np.int32) for values, last in ((labels, -1), (leaves, 0))]
    arrays += [np.array([*values, last], np.int32) for values, last in ((other_labels, -1), (other_leaves, 0))]
    partners = _partners(*arrays)[:-1].tolist()
    return [(i, j) for i, j in enumerate(partners) if 0 <= j < len(other_labels)]


def _compiled(function: F) -> F:
    try:
        return cast(F, numba.njit(cache=True)(function))
    except RuntimeError:  # no folder can be written, so every process compiles it
        return cast(F, numba.njit(function))


@_compiled
def _fill(a: Ints, la: Ints, b: Ints, lb: Ints, i: int, j: int, trees: Ints, forests: Ints) -> None:
    """The distances between all prefixes of the subtrees at `i` and `j`."""
    first, other_first = la[i], lb[j]
    for x in range(first, i + 2):
        forests[x, other_first] = x - first
    for y in range(other_first, j + 2):
        forests[first, y] = y - other_first
    for x in range(first, i + 1):
        for y in range(other_first, j + 1):
            unmapped = min(forests[x, y + 1], forests[x + 1, y]) + 1
            if la[x] == first and lb[y] == other_first:
                trees[x, y] = forests[x + 1, y + 1] = min(unmapped, forests[x, y] + (a[x] != b[y]))
            else:
                forests[x + 1, y + 1] = min(unmapped, forests[la[x], lb[y]] + trees[x, y])


@_compiled
def _key_roots(leaves: Ints) -> Ints:
    highest = np.full(len(leaves), -1, np.int32)
    for node in range(len(leaves)):
        highest[leaves[node]] = node
    roots = np.empty(len(leaves), np.int32)
    count = 0
    for node in range(len(leaves)):
        if highest[leaves[node]] == node:
            roots[count] = node
            count += 1
    return roots[:count]


@_compiled
def _partners(a: Ints, la: Ints, b: Ints, lb: Ints) -> Ints:
    trees = np.zeros((len(a), len(b)), np.int32)
    forests = np.zeros((len(a) + 1, len(b) + 1), np.int32)
    other_roots = _key_roots(lb)
    for i in _key_roots(la):
        for j in other_roots:
            _fill(a, la, b, lb, int(i), int(j), trees, forests)
    partners = np.full(len(a), -1, np.int32)
    pending = [(len(a) - 1, len(b) - 1)]
    while pending:
        i, j = pending.pop()
        _fill(a, la, b, lb, i, j, trees, forests)
        x, y = i, j
        while x >= la[i] and y >= lb[j]:
            here = forests[x + 1, y + 1]
            if la[x] == la[i] and lb[y] == lb[j]:
                if here == forests[x, y] + (a[x] != b[y]):
                    partners[x] = y
                    x, y = x - 1, y - 1
                    continue
            elif here == forests[la[x], lb[y]] + trees[x, y]:
                pending.append((x, y))
                x, y = int(la[x]) - 1, int(lb[y]) - 1
                continue
            if here == forests[x, y + 1] + 1:
                x -= 1
            else:
                y -= 1
    return partners
