"""Control and data flow inside one method. An instruction is known by its index, and questions are answered lazily."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from droidsweep.apk.bytecode import Catch, Code, Op
from droidsweep.apk.dex import Method
from droidsweep.gui.graph import reachable

_ENDS = (Op.GOTO, Op.RETURN, Op.THROW)
_THROWING = (Op.CALL, Op.CALL_EXACT, Op.CALL_STATIC, Op.THROW)


class Decision(NamedTuple):
    """A branch that can keep an instruction from running."""

    branch: int
    towards: frozenset[int]  # those of its successors that lead to the instruction


class Body:
    def __init__(self, method: Method, code: Code) -> None:
        self.method = method
        self.code = code
        self.instructions = code.instructions
        self._origins: dict[tuple[int, int], tuple[int, ...]] = {}
        self._decisions: dict[int, tuple[Decision, ...]] = {}

    def origins(self, index: int, source: int) -> tuple[int, ...]:
        """The instructions that may have made an instruction's nth source, through any moves.

        The parameter in the method's nth register of parameters is given as `~n`, so `this` is -1.
        """
        if (index, source) not in self._origins:
            sources = self.instructions[index].sources
            found = self._definitions(index, sources[source]) if source < len(sources) else ()
            self._origins[index, source] = tuple(sorted(found))
        return self._origins[index, source]

    def jumps(self, index: int) -> list[int]:
        """Where it may go on, exceptions aside: its targets in their order, and last the next instruction."""
        instruction = self.instructions[index]
        following = [] if instruction.op in _ENDS or index + 1 == len(self.instructions) else [index + 1]
        return [*map(self._index_of, instruction.targets), *following]

    def catches(self, index: int) -> list[Catch]:
        address = self.instructions[index].address
        return [catch for catch in self.code.catches if catch.start <= address < catch.end]

    def live(self, taken: Callable[[int], Iterable[int]]) -> set[int]:
        """The instructions that can run, if each branch goes only where `taken` says."""

        def onward(index: int) -> Iterable[int]:
            return taken(index) if self.instructions[index].op in (Op.IF, Op.SWITCH) else self._successors[index]

        return reachable([0] if self.instructions else [], onward)

    def decisions(self, index: int) -> tuple[Decision, ...]:
        """The branches that it is control dependent on, directly or not, within one turn of any loop."""
        if index not in self._decisions:
            leading = self._leading_to(index)
            found = []
            for branch in sorted(leading - {index}):
                if self.instructions[branch].op in (Op.IF, Op.SWITCH):
                    ways = set(self._successors[branch])
                    towards = {way for way in ways & leading if (branch, way) not in self._back_edges}
                    if towards != ways:
                        found.append(Decision(branch, frozenset(towards)))
            self._decisions[index] = tuple(found)
        return self._decisions[index]

    def _leading_to(self, index: int) -> set[int]:
        """Itself, and the instructions from which it can be reached without going round a loop."""
        return reachable([index], lambda at: (p for p in self._predecessors[at] if (p, at) not in self._back_edges))

    def only_after(self, index: int) -> set[str]:
        """The exceptions that lead to it, if it runs only once one has been caught."""
        if not self.code.catches or index in self._without_exceptions:
            return set()
        leading = self._leading_to(index)
        return {catch.exception for catch in self.code.catches if self._index_of(catch.handler) in leading}

    def _definitions(self, index: int, register: int) -> set[int]:
        found: set[int] = set()
        seen, pending = {(index, register)}, [(index, register)]
        while pending:
            later, register = pending.pop()
            is_constant = register not in self._written
            if (later == 0 or is_constant) and register >= self.code.first_parameter:
                found.add(~(register - self.code.first_parameter))
            for earlier in () if is_constant else self._predecessors[later]:
                instruction = self.instructions[earlier]
                if instruction.result == register and instruction.op is not Op.MOVE:
                    found.add(earlier)
                    continue
                step = (earlier, instruction.sources[0] if instruction.result == register else register)
                if step not in seen:
                    seen.add(step)
                    pending.append(step)
        return found

    def _index_of(self, address: int) -> int:
        if address not in self._indices:
            raise self.method.owner.dex.damaged()
        return self._indices[address]

    @cached_property
    def _indices(self) -> dict[int, int]:
        return {instruction.address: index for index, instruction in enumerate(self.instructions)}

    @cached_property
    def _written(self) -> frozenset[int]:
        return frozenset(instruction.result for instruction in self.instructions)

    @cached_property
    def _successors(self) -> list[list[int]]:
        successors = [self.jumps(index) for index in range(len(self.instructions))]
        for index, instruction in enumerate(self.instructions if self.code.catches else ()):
            if instruction.op in _THROWING:
                successors[index] += [self._index_of(catch.handler) for catch in self.catches(index)]
        return successors

    @cached_property
    def _predecessors(self) -> defaultdict[int, list[int]]:
        predecessors = defaultdict(list)
        for index, successors in enumerate(self._successors):
            for successor in successors:
                predecessors[successor].append(index)
        return predecessors

    @cached_property
    def _without_exceptions(self) -> set[int]:
        return reachable([0], self.jumps)

    @cached_property
    def _back_edges(self) -> set[tuple[int, int]]:
        """By a depth-first search, since compilers also jump backwards where there is no loop."""
        edges, seen, open_ = set(), {0}, {0}
        stack = [(0, iter(self._successors[0]))]
        while stack:
            index, successors = stack[-1]
            if (successor := next(successors, None)) is None:
                open_.remove(stack.pop()[0])
            elif successor in open_:
                edges.add((index, successor))
            elif successor not in seen:
                seen.add(successor)
                open_.add(successor)
                stack.append((successor, iter(self._successors[successor])))
        return edges
