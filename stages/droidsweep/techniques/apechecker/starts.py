"""Algorithm 1, lines 3 to 6: where async work starts, which methods it runs, and on which thread."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from droidsweep.apk.bytecode import Op
from droidsweep.techniques.apechecker.apis import Apis, Construct
from droidsweep.techniques.apechecker.branches import live_calls
from droidsweep.techniques.apechecker.program import Program
from droidsweep.techniques.apechecker.values import Call, Const, Frame, Made, Read, Value, Values

_WRAPPERS = ("java.lang.Thread", "java.util.concurrent.FutureTask", "android.os.Handler")
_RESUMED: list[Value] = [Const(label) for label in range(1, 33)]  # a coroutine's states after it has suspended
_REACTION_MS = 100  # no user leaves a screen within a shorter delay
_MAX_HELPERS, _MAX_CONTEXTS = 3, 200


class Thread(Enum):
    BACKGROUND = auto()  # with no looper
    LOOPER = auto()
    MAIN = auto()


@dataclass(frozen=True)
class Work:
    """One method that a start leads to."""

    construct: Construct
    call: Call
    frame: Frame
    thread: Thread
    delay_ms: int | None = None  # None if it is not delayed, or not by a constant

    @property
    def is_async(self) -> bool:
        """Whether it runs later or on another thread, if the main thread starts it."""
        is_prompt = self.construct.immediate or (self.delay_ms is not None and self.delay_ms < _REACTION_MS)
        return self.thread is not Thread.MAIN or not is_prompt


class Starts:
    def __init__(self, program: Program, apis: Apis, values: Values) -> None:
        self._program, self._apis, self._values = program, apis, values

    def all(self) -> Iterator[list[Work]]:
        """For each reachable start, its work."""
        for sites in self._program.calls.values():
            for body, at in sites:
                if self._apis.constructs(body.instructions[at].operand):
                    for call in self._contexts(Call(Frame(body), at)):
                        yield [work for work in self.at(call) if work.is_async]
        for construct in self._apis.started_by_system:
            for cls in self._program.live:
                if self._program.is_a(cls, *construct.calls.classes["<init>"]):
                    for body, at in self._program.mentions.get(cls, [])[:1]:
                        yield list(self._work(construct, Call(Frame(body), at), Made(cls)))

    def at(self, call: Call) -> Iterator[Work]:
        for construct in self._apis.constructs(call.member):
            for made in dict.fromkeys(self._objects(construct, call)):
                yield from self._work(construct, call, made)

    def _contexts(self, start: Call) -> list[Call]:
        """The start, once for each caller of a helper that starts whatever it is given."""
        contexts: list[Call] = []
        pending = [(start, 0)]
        while pending and len(contexts) < _MAX_CONTEXTS:
            call, depth = pending.pop()
            outermost = call.frame
            while outermost.caller:
                outermost = outermost.caller.frame
            method = outermost.body.method
            takes_code = any(map(self._is_code, method.descriptor.partition(")")[0].split(";")))
            if takes_code and depth < _MAX_HELPERS and (callers := self._program.callers(method)):
                pending += [(_called_from(call, Call(Frame(body), at)), depth + 1) for body, at in callers]
            elif not call.frame.caller or call in live_calls(self._values, call.frame):
                contexts.append(call)
        return contexts

    def _is_code(self, parameter: str) -> bool:
        name = parameter.partition("L")[2].replace("/", ".")
        if self._program.is_read(name):
            return self._program.classes[name].is_abstract
        return name.endswith(("Runnable", "Callable", "AsyncTask", "Consumer")) or ".functions.Function" in name

    def _objects(self, construct: Construct, call: Call) -> Iterator[Made]:
        first = int(call.instruction.op is not Op.CALL_STATIC)
        for source in range(first) if construct.work == "receiver" else range(first, len(call.instruction.sources)):
            found = [value for value in self._values.of(call, source) if isinstance(value, Made)]
            yield from found or ([Made(call.member.cls)] if construct.work == "receiver" else [])
            for made in found:
                if made.cls in _WRAPPERS and (constructor := self._values.constructor(made)):
                    yield from (value for value in self._arguments(constructor) if isinstance(value, Made))

    def _work(self, construct: Construct, call: Call, made: Made) -> Iterator[Work]:
        threads = {Thread.BACKGROUND: construct.background, Thread.LOOPER: construct.looper}
        for thread, names in (threads | {Thread.MAIN: construct.callbacks}).items():
            for method in (method for name in names for method in self._program.named(made.cls, name)):
                work = Work(construct, call, Frame(self._program.bodies[method], this=made), thread)
                if construct.construct == "coroutine":
                    yield from self._dispatched(work)
                elif construct.construct.endswith(("post", "message")):
                    yield self._posted(work)
                elif construct.construct != "executor" or not self._may_be_main(call):
                    yield work

    def _posted(self, work: Work) -> Work:
        call = work.call
        if work.construct.work == "receiver":
            work.frame.assumed = self._message(call)
        if call.member.name.endswith("Delayed"):
            delays = self._values.constants(call, 2) or ()
            work = replace(work, delay_ms=max((delay for delay in delays if isinstance(delay, int)), default=None))
        for handler in self._values.of(call, 0):
            constructor = self._values.constructor(handler) if isinstance(handler, Made) else None
            for looper in self._arguments(constructor) if constructor else ():
                if isinstance(looper, Call) and looper.member.name == "getLooper":
                    return replace(work, thread=Thread.LOOPER)
        return work

    def _message(self, send: Call) -> dict[str, list[Value]]:
        """The values of the message's `what`, so that only that case of the handler counts."""
        sources = [(send, 1)] if "Empty" in send.member.name else []
        for message in self._values.of(send, 1, widely=False):
            if isinstance(message, Call) and message.member.name == "obtainMessage":
                sources.append((message, 1))
        for at, instruction in enumerate(send.frame.body.instructions):
            if instruction.op is Op.PUT and str(instruction.operand) == "android.os.Message.what":
                sources.append((Call(send.frame, at), 0))
        known = [value for call, source in sources for value in self._values.of(call, source, widely=False)]
        return {"what": known} if known else {}

    def _may_be_main(self, call: Call) -> bool:
        """Whether the executor may post to the main thread, as one of the app's own making may."""
        for value in self._values.of(call, 0) if call.instruction.op is Op.CALL else ():
            if isinstance(value, Call) and "Main" in value.member.name:
                return True
            if isinstance(value, Made) and self._program.named(value.cls, "execute"):
                return True
        return False

    def _dispatched(self, work: Work) -> Iterator[Work]:
        """The coroutine on its thread: an argument's dispatcher, else the scope's. Nothing if that is unknown."""
        is_switch = work.call.member.name == "withContext"
        scope = set() if is_switch else self._makers(work.call, 0)
        names = self._makers(work.call, 0 if is_switch else 1) & {"getIO", "getDefault", "getMain"} or scope
        if names & {"getMain", "MainScope", "getLifecycleScope"}:
            if "getLifecycleScope" in scope:  # it is cancelled in onDestroy, but runs on after onStop
                work = replace(work, construct=replace(work.construct, rules=("lost-state",)))
            if is_switch:
                yield replace(work, construct=replace(work.construct, immediate=True))
            else:
                work.frame.assumed = {"label": _RESUMED}
                yield work
        elif names & {"getIO", "getDefault", "kotlinx.coroutines.GlobalScope.INSTANCE"}:
            rules = ("gui-update", "no-looper", "lost-state") if "getLifecycleScope" in scope else work.construct.rules
            yield replace(work, thread=Thread.BACKGROUND, construct=replace(work.construct, rules=rules))

    def _makers(self, call: Call, source: int, depth: int = 3) -> set[str]:
        """The foreign methods and fields that a value is built from."""
        names = set()
        for value in self._values.of(call, source) if depth else ():
            if isinstance(value, Read):
                names.add(value.field)
            elif isinstance(value, Call):
                names.add(value.member.name)
                for inner in range(len(value.instruction.sources)):
                    names |= self._makers(value, inner, depth - 1)
        return names

    def _arguments(self, call: Call) -> Iterator[Value]:
        for source in range(1, len(call.instruction.sources)):
            yield from self._values.of(call, source)


def _called_from(call: Call, caller: Call) -> Call:
    """The same call, with its outermost method called from `caller`."""
    frame = call.frame
    return Call(Frame(frame.body, _called_from(frame.caller, caller) if frame.caller else caller), call.at)
