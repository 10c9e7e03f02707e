"""Attribute paths, reducers and decision trees (sections II-B and III-B).

A reduced attribute path is written as text, ancestors first, and is called a *name*.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntFlag
from typing import NamedTuple, Self


class Reducer(IntFlag):
    """The primitive reducers. Their aggregation (definition 7) is `|`."""

    TYPE = 1  # class, resource id and the actions offered
    INDEX = 2
    TEXT = 4
    PARENT = 8  # the parent's name, under the same decision tree
    ANCESTOR = 16  # every ancestor, reduced like the widget itself; from APE's source

    def __str__(self) -> str:
        return "+".join(str(primitive.name).lower() for primitive in self)


# Every aggregation that keeps the type, coarsest first. The ancestors include the parent.
REDUCERS = tuple(sorted((Reducer(bits) for bits in range(1, 24, 2)), key=lambda bits: (bits.bit_count(), bits)))
_TYPE, _INDEX, _TEXT, _PARENT, _ANCESTOR = map(int, Reducer)  # plain integers are several times faster


class Node(NamedTuple):
    """A widget's attributes. Its chain of parents makes it a full attribute path (definition 2)."""

    parent: "Node | None"
    type: str
    place: int  # among its siblings
    text: str


class Rule(NamedTuple):
    """The widgets that take the branches `selectors`, one after another from the root, get `reducer`."""

    selectors: tuple[str, ...]
    reducer: Reducer


@dataclass(frozen=True, eq=False)
class DecisionTree:
    """An abstraction function.

    A branch's selector is a name under the reducer that the branch leaves. A widget has one such name, so at most one
    branch selects it.
    """

    reducer: Reducer = Reducer.TYPE
    branches: Mapping[str, Self] = field(default_factory=dict)

    def name(self, node: Node) -> str:
        name = self._reduce(node, self.reducer._value_)
        output = self
        while branch := output.branches.get(name):
            output, name = branch, self._reduce(node, branch.reducer._value_)
        return name

    def decide(self, node: Node) -> Rule:
        """The output node for a widget."""
        output, selectors = self, []
        while (name := self._reduce(node, output.reducer._value_)) in output.branches:
            output = output.branches[name]
            selectors.append(name)
        return Rule(tuple(selectors), output.reducer)

    def refinements(self, node: Node) -> list[Rule]:
        """Section III-C: a finer reducer on a new branch, or a leaf's reducer replaced by one that is not coarser."""
        selectors, current = self.decide(node)
        rules = [Rule((*selectors, self.name(node)), other) for other in REDUCERS if _finer(other, current)]
        if selectors and not self._at(selectors).branches:
            floor = self._at(selectors[:-1]).reducer
            rules += [Rule(selectors, other) for other in REDUCERS
                      if _finer(other, floor) and other not in current and current not in other]  # fmt: skip
        return rules

    def with_rule(self, rule: Rule) -> Self:
        """A copy that shares all that the rule leaves alone."""
        if not rule.selectors:
            return type(self)(rule.reducer)
        first, *rest = rule.selectors
        branch = self.branches.get(first, self).with_rule(Rule(tuple(rest), rule.reducer))
        return type(self)(self.reducer, {**self.branches, first: branch})

    def reducer_for(self, selectors: tuple[str, ...]) -> Reducer:
        """That of the last node that these selectors reach."""
        branch = self.branches.get(selectors[0]) if selectors else None
        return branch.reducer_for(selectors[1:]) if branch else self.reducer

    @property
    def finest(self) -> int:
        """The most primitive reducers that any node aggregates."""
        return max([self.reducer.bit_count(), *(branch.finest for branch in self.branches.values())])

    def _at(self, selectors: tuple[str, ...]) -> Self:
        return self.branches[selectors[0]]._at(selectors[1:]) if selectors else self

    def _reduce(self, node: Node, reducer: int) -> str:
        name = _local(node, reducer)
        if reducer & _ANCESTOR:
            above = node.parent
            while above:
                name, above = f"{_local(above, reducer)} > {name}", above.parent
        elif reducer & _PARENT and node.parent:
            name = f"{self.name(node.parent)} > {name}"
        return name


def _local(node: Node, reducer: int) -> str:
    """Definition 5."""
    name = node.type if reducer & _TYPE else "*"
    if reducer & _INDEX:
        name = f"{name}[{node.place}]"
    return f"{name} {node.text!r}" if reducer & _TEXT else name


def _finer(reducer: Reducer, than: Reducer) -> bool:
    return reducer != than and than in reducer
