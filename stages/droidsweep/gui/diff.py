"""Ordered tree edit distance with unit costs, over any labels.

`reference_edits` asks apted. `edits` gives a script of the same length much faster: it skips what both trees share at
either end, top down, and hands the rest to a compiled Zhang-Shasha.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

MAX_CELLS = 1_000_000  # the product of the sizes that differ; past it, one tree is taken to replace the other


class Edit(NamedTuple):
    """Positions. With no `old` a node is added, with no `new` it is removed, and with both it is changed."""

    old: int | None
    new: int | None


class Labelled:
    """A tree of labels in pre-order. The root's parent is -1."""

    def __init__(self, labels: Sequence[Hashable], parents: Sequence[int]) -> None:
        self.labels = labels
        self.children: list[list[int]] = [[] for _ in labels]
        self.roots: list[int] = []
        for position, parent in enumerate(parents):
            (self.children[parent] if parent >= 0 else self.roots).append(position)
        self.hashes = [0] * len(labels)  # equal subtrees have equal ones, within one process
        for position in reversed(range(len(labels))):
            self.hashes[position] = hash((labels[position], *(self.hashes[c] for c in self.children[position])))


def edits(old: Labelled, new: Labelled) -> list[Edit]:
    """A shortest script."""
    left, right = old.roots, new.roots
    while True:
        left, right = _trimmed(old, left, new, right)
        if len(left) != 1 or len(right) != 1 or old.labels[left[0]] != new.labels[right[0]]:
            break
        left, right = old.children[left[0]], new.children[right[0]]
    ours, our_leaves = _post_order(old, left)
    theirs, their_leaves = _post_order(new, right)
    pairs: list[tuple[int, int]] = []
    if ours and theirs and len(ours) * len(theirs) <= MAX_CELLS:
        from droidsweep.gui.zhang_shasha import mapping  # loading the compiler takes a second

        numbers: dict[Hashable, int] = {}
        labels = [
            [numbers.setdefault(tree.labels[position], len(numbers)) for position in order]
            for tree, order in ((old, ours), (new, theirs))
        ]
        pairs = [(ours[i], theirs[j]) for i, j in mapping(labels[0], our_leaves, labels[1], their_leaves)]
    kept_old, kept_new = {i for i, _ in pairs}, {j for _, j in pairs}
    return [
        *(Edit(i, j) for i, j in sorted(pairs) if old.labels[i] != new.labels[j]),
        *(Edit(i, None) for i in sorted(ours) if i not in kept_old),
        *(Edit(None, j) for j in sorted(theirs) if j not in kept_new),
    ]


def reference_edits(old: Labelled, new: Labelled) -> list[Edit]:
    """As `edits`, by the APTED algorithm on the whole trees."""
    from apted import APTED

    script = []
    for one, other in APTED(_Node(old, -1), _Node(new, -1)).compute_edit_mapping():
        if one is None or other is None or one.name != other.name:
            script.append(Edit(one and one.position, other and other.position))
    return script


class _Node:
    """What apted reads. Position -1 stands above the roots, so that an empty tree has a node too."""

    def __init__(self, tree: Labelled, position: int) -> None:
        self.position = position
        self.name = tree.labels[position] if position >= 0 else _Node
        self.children = [_Node(tree, child) for child in (tree.children[position] if position >= 0 else tree.roots)]


def _trimmed(old: Labelled, left: list[int], new: Labelled, right: list[int]) -> tuple[list[int], list[int]]:
    start, end, shortest = 0, 0, min(len(left), len(right))
    while start < shortest and old.hashes[left[start]] == new.hashes[right[start]]:
        start += 1
    while start + end < shortest and old.hashes[left[-1 - end]] == new.hashes[right[-1 - end]]:
        end += 1
    return left[start : len(left) - end], right[start : len(right) - end]


def _post_order(tree: Labelled, roots: list[int]) -> tuple[list[int], list[int]]:
    """The positions, and for each the index of its leftmost leaf."""
    order: list[int] = []
    leaves: list[int] = []
    stack = [(root, -1) for root in reversed(roots)]
    while stack:
        position, first = stack.pop()
        if first >= 0:
            order.append(position)
            leaves.append(first)
        else:
            stack.append((position, len(order)))
            stack.extend((child, -1) for child in reversed(tree.children[position]))
    return order, leaves
