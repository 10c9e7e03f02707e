"""What a register may hold, traced backwards on demand through calls, constructors and fields."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from droidsweep.apk.body import Body
from droidsweep.apk.bytecode import CALLS, Instruction, Op
from droidsweep.apk.dex import Member, Method
from droidsweep.techniques.apechecker.program import Program, Site

MAX_STEPS = 5_000_000

_MAX_DEPTH = 10
_STEPS_PER_QUESTION = 150
_MAX_TARGETS = 3  # a call with more, whose receiver is not known, is not followed: most would be wrong
_MAX_VALUES = 40


@dataclass(eq=False, slots=True)
class Frame:
    """One call of a method. Where `caller` is None, it stands for all calls."""

    body: Body
    caller: "Call | None" = None
    this: "Made | None" = None
    assumed: Mapping[str, "list[Value]"] = field(default_factory=dict)  # fields, by their bare names


class Call(NamedTuple):
    frame: Frame
    at: int

    @property
    def instruction(self) -> Instruction:
        return self.frame.body.instructions[self.at]

    @property
    def member(self) -> Member:
        member: Member = self.instruction.operand
        return member

    @property
    def site(self) -> Site:
        return Site(self.frame.body, self.at)


class Made(NamedTuple):
    """An instance. With no `where`, any instance of the class."""

    cls: str
    where: Call | None = None


class Const(NamedTuple):
    value: int | str


class Read(NamedTuple):
    """A field that the other values were read from. It is no value itself."""

    field: str


Value = Made | Const | Read | Call | None  # a Call is the result of foreign code, and None is unknown


class Values:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._steps = 0  # of the question at hand
        self._all_steps = 0

    @property
    def is_spent(self) -> bool:
        """Whether the scan has used up its steps. A count, unlike a clock, gives one result on every machine."""
        return self._all_steps > MAX_STEPS

    def of(self, call: Call, source: int, *, widely: bool = True) -> list[Value]:
        """The values of an instruction's nth source. Only `widely` asks all callers and all writers of a field."""
        self._steps = 0
        found = list(islice(self._of(call, source, _MAX_DEPTH, widely), _MAX_VALUES + 1))
        return found if len(found) <= _MAX_VALUES else [*found, None]

    def constants(self, call: Call, source: int) -> set[int | str] | None:
        """The constants that a source may hold; None if it may hold anything else."""
        values = [value for value in self.of(call, source, widely=False) if not isinstance(value, Read)]
        known = [value.value for value in values if isinstance(value, Const)]
        return set(known) if known and len(known) == len(values) else None

    def constructor(self, made: Made) -> Call | None:
        if made.where is None:
            return None
        frame, new = made.where
        for at, instruction in enumerate(frame.body.instructions):
            is_candidate = instruction.op is Op.CALL_EXACT and instruction.operand[:2] == (made.cls, "<init>")
            if is_candidate and new in frame.body.origins(at, 0):
                return Call(frame, at)
        return None

    def callees(self, call: Call) -> list[Frame]:
        """The app's methods that a call may run."""
        self._steps = 0
        return self._callees(call, _MAX_DEPTH, True)

    def _callees(self, call: Call, depth: int, widely: bool) -> list[Frame]:
        program, member = self._program, call.member
        targets: dict[Method | None, Made | None] = {}
        if call.instruction.op is not Op.CALL:
            targets[program.resolve(*member)] = None
        elif len(possible := program.overriders(member)) == 1:
            targets[possible[0]] = None
        elif possible or member.name in _FUNCTIONAL:
            for value in self._of(call, 0, depth - 1, widely):
                if isinstance(value, Made) and program.is_a(value.cls, member.cls):
                    targets.setdefault(program.resolve(value.cls, member.name, member.descriptor), value)
            if not any(targets) and len(possible) <= _MAX_TARGETS:
                targets = dict.fromkeys(possible)
        bodies = program.bodies
        return [Frame(bodies[method], call, this) for method, this in targets.items() if method and method in bodies]

    def _of(self, call: Call, source: int, depth: int, widely: bool) -> Iterator[Value]:
        self._steps += 1
        self._all_steps += 1
        if depth <= 0 or self._steps > _STEPS_PER_QUESTION:
            yield None
            return
        for origin in call.frame.body.origins(call.at, source):
            if origin < 0:
                yield from self._parameter(call.frame, ~origin, depth, widely)
                continue
            maker = Call(call.frame, origin)
            op, operand = maker.instruction.op, maker.instruction.operand
            if op is Op.CONST:
                yield Const(operand)
            elif op is Op.NEW:
                yield Made(operand, maker)
            elif op is Op.GET:
                yield from self._field(maker, depth, widely)
            elif op in CALLS:
                yield from self._result(maker, depth, widely)
            else:
                yield None

    def _parameter(self, frame: Frame, number: int, depth: int, widely: bool) -> Iterator[Value]:
        method = frame.body.method
        is_this = number == 0 and not method.is_static
        if is_this and frame.this:
            yield frame.this
        elif frame.caller:
            yield from self._of(frame.caller, number, depth, widely)
        elif is_this:
            yield Made(method.owner.name)
        else:
            yield None
            for body, at in self._program.callers(method) if widely else ():
                yield from self._of(Call(Frame(body), at), number, depth - 2, widely)

    def _result(self, call: Call, depth: int, widely: bool) -> Iterator[Value]:
        if str(call.member) == "java.lang.String.equals":
            left, right = (list(islice(self._of(call, source, depth - 1, False), 2)) for source in (0, 1))
            if len(left) == len(right) == 1 and isinstance(left[0], Const) and isinstance(right[0], Const):
                yield Const(int(left == right))
                return
        callees = self._callees(call, depth, widely) if self._program.is_read(call.member.cls) else []
        if not callees:
            yield call
            if call.member.name in _FLUENT:
                yield from self._of(call, 0, depth - 1, widely)
        for frame in callees:
            for at, instruction in enumerate(frame.body.instructions):
                if instruction.op is Op.RETURN:
                    yield from self._of(Call(frame, at), 0, depth - 1, widely)

    def _field(self, read: Call, depth: int, widely: bool) -> Iterator[Value]:
        name = self._program.field(read.member)
        yield Read(name)
        if read.member.name in read.frame.assumed:
            yield from read.frame.assumed[read.member.name]
            return
        writes = self._program.writes.get(name, [])
        if writes and read.instruction.sources and all(site.body.method.name == "<init>" for site in writes):
            holders = [value for value in self._of(read, 0, depth - 1, widely) if not isinstance(value, Read)]
            stores = [list(self._stores(holder, writes)) for holder in holders]
            if stores and all(stores):
                for store in (store for found in stores for store in found):
                    yield from self._of(store, 0, depth - 1, widely)
                return
        yield None
        for body, at in writes if widely else ():
            yield from self._of(Call(Frame(body), at), 0, depth - 2, widely)

    def _stores(self, holder: Value, writes: list[Site]) -> Iterable[Call]:
        """Those of `writes` that ran as the holder was constructed."""
        calls = [call] if isinstance(holder, Made) and (call := self.constructor(holder)) else []
        for call in islice(calls, _MAX_DEPTH):  # it grows, as one constructor calls the next
            method = self._program.resolve(*call.member)
            if method and (body := self._program.bodies.get(method)):
                frame = Frame(body, call)
                yield from (Call(frame, site.at) for site in writes if site.body is body)
                for at, instruction in enumerate(body.instructions):
                    if instruction.op is Op.CALL_EXACT and instruction.operand.name == "<init>":
                        calls += [Call(frame, at)] if body.origins(at, 0) == (-1,) else []


# Methods of foreign interfaces through which an app calls its own code.
_FUNCTIONAL = frozenset(["run", "call", "invoke", "accept", "apply"])
# Foreign methods that hand back their first source.
_FLUENT = frozenset(["execute", "executeOnExecutor", "start", "requireNonNull"])
