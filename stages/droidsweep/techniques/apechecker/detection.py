"""Section 3.2, algorithm 1: follows each piece of async work to the uses of the GUI that nothing guards."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace

from droidsweep.apk.bytecode import CALLS, Op
from droidsweep.apk.dex import Member, Method
from droidsweep.techniques.apechecker.apis import Apis
from droidsweep.techniques.apechecker.branches import live_calls
from droidsweep.techniques.apechecker.guards import Guard, Guards
from droidsweep.techniques.apechecker.program import Program, Site
from droidsweep.techniques.apechecker.rules import RULES, Rule
from droidsweep.techniques.apechecker.starts import Starts, Thread, Work
from droidsweep.techniques.apechecker.values import Call, Frame, Made, Read, Values

MAX_CHAIN = 20
MAX_FRAMES = 2000  # for one piece of work

_MAX_UNKNOWN = 2


@dataclass(frozen=True)
class Use:
    rule: Rule
    api: str
    work: Work
    chain: tuple[Site, ...]  # from the work's own method to the use
    held: Method | None  # what runs in the background before the use, and can be made to wait


@dataclass(frozen=True)
class _Visit:
    frame: Frame
    thread: Thread
    rules: frozenset[str]  # those that no guard has ruled out
    chain: tuple[Site, ...] = ()
    caught: frozenset[str] = frozenset()


class Detector:
    def __init__(self, program: Program, apis: Apis, values: Values) -> None:
        self._program, self._apis, self._values = program, apis, values
        self._starts = Starts(program, apis, values)
        self.guards = Guards(program, apis, values)
        self.starts = 0
        self.cut_short: set[str] = set()  # work that was not followed to its end

    def uses(self) -> Iterator[Use]:
        for works in filter(None, self._starts.all()):
            if not any(map(self._involves_the_app, works)):
                continue
            self.starts += 1
            for work in works:
                for rule, api, chain in self._follow(work):
                    yield Use(rule, api, work, chain, self._held(work, works) if rule.pattern == 3 else None)

    def _involves_the_app(self, work: Work) -> bool:
        """Whether the work is in or names one of the app's classes. That tells it from an obfuscated library's."""
        bodies = (work.call.frame.body, work.frame.body)
        named = (instruction.operand for instruction in work.frame.body.instructions)
        classes = [*(body.method.owner.name for body in bodies), *(m.cls for m in named if isinstance(m, Member))]
        return any(map(self._program.is_own, classes))

    def _held(self, work: Work, siblings: list[Work]) -> Method | None:
        """Section 3.5: the background method to hold. For a coroutine on the main thread, the one that it awaits."""
        calls = live_calls(self._values, Frame(work.frame.body)) if work.construct.construct == "coroutine" else []
        awaited = (inner for call in calls for inner in self._starts.at(call))
        for group in ([work], siblings, awaited):
            for other in group:
                if other.thread is not Thread.MAIN:
                    return other.frame.body.method
        return None

    def _follow(self, work: Work) -> Iterator[tuple[Rule, str, tuple[Site, ...]]]:
        queue = deque([_Visit(work.frame, work.thread, self._rules_of(work))])
        seen: set[object] = set()
        while queue:
            visit = queue.popleft()
            key = (visit.frame.body, visit.chain[-1:], visit.thread, visit.rules, visit.caught)
            if key in seen or not visit.rules or self._is_in_library(visit):
                continue
            if len(seen) >= MAX_FRAMES or len(visit.chain) >= MAX_CHAIN or self._values.is_spent:
                self.cut_short.add(str(work.frame.body.method))
                continue
            seen.add(key)
            calls = live_calls(self._values, visit.frame)
            if visit.thread is Thread.BACKGROUND and any(str(c.member) == "android.os.Looper.prepare" for c in calls):
                visit = replace(visit, thread=Thread.LOOPER)
            for call in calls:
                yield from self._step(visit, call, queue)

    def _is_in_library(self, visit: _Visit) -> bool:
        """Whether the last calls all lie outside the app's own classes, and so most likely in a library."""
        bodies = [*(site.body for site in visit.chain[-_MAX_UNKNOWN:]), visit.frame.body]
        return len(bodies) > _MAX_UNKNOWN and not any(self._program.is_own(body.method.owner.name) for body in bodies)

    def _step(self, visit: _Visit, call: Call, queue: deque[_Visit]) -> Iterator[tuple[Rule, str, tuple[Site, ...]]]:
        posted = [work for work in self._starts.at(call) if work.thread is Thread.MAIN]
        callees = [] if posted else self._values.callees(call)
        broken = [] if posted else list(self._broken(visit, call, is_foreign=not callees))
        if not (posted or callees or broken):
            return
        chain = (*visit.chain, call.site)
        rules = visit.rules - self._guarded(call.site)
        caught = visit.caught | {catch.exception for catch in call.frame.body.catches(call.at)}
        for rule, api in broken:
            if rule.name in rules and not rule.is_caught_by(caught):
                yield rule, api, chain
                break
        queue += (_Visit(frame, visit.thread, rules, chain, caught) for frame in callees)
        # What the main thread delays is a start of its own.
        for work in (work for work in posted if visit.thread is not Thread.MAIN or not work.is_async):
            queue.append(_Visit(work.frame, Thread.MAIN, rules & self._rules_of(work), chain))

    def _rules_of(self, work: Work) -> frozenset[str]:
        rules = frozenset(work.construct.rules)
        is_cancelled = work.construct.work != "class" and self.guards.is_cancelled(work.call, work.frame.this)
        return frozenset(name for name in rules if RULES[name].pattern < 3) if is_cancelled else rules

    def _guarded(self, site: Site) -> set[str]:
        guard = self.guards.on(site)
        return {name for name, rule in RULES.items() if (Guard.STATE if rule.pattern == 3 else Guard.THREAD) in guard}

    def _broken(self, visit: _Visit, call: Call, *, is_foreign: bool) -> Iterator[tuple[Rule, str]]:
        """The rules that a call breaks on this thread, guards aside."""
        for rule, apis in self._apis.uses.items() if is_foreign else ():
            if call.member in apis and self._applies(rule, visit.thread, call):
                yield rule, str(call.member)
        for origin in call.frame.body.origins(call.at, 0) if is_foreign or call.instruction.op is Op.CALL else ():
            maker = Call(call.frame, origin)
            is_vanishing = origin >= 0 and maker.instruction.op in CALLS and maker.member in self._apis.vanishing
            if is_vanishing and (call.instruction.op is Op.CALL or call.member.cls.startswith("android")):
                yield RULES["detached-fragment"], str(maker.member)

    def _applies(self, rule: Rule, thread: Thread, call: Call) -> bool:
        match rule.name:
            case "no-looper":
                return thread is Thread.BACKGROUND
            case "gui-update":
                return thread is not Thread.MAIN and not self._is_unattached(call)
            case "leaked-dialog":
                return not self.guards.is_cancelled(call)
        return True

    def _is_unattached(self, call: Call) -> bool:
        """Whether the call is on a view or adapter that this work has made, and so is in no window yet."""
        values = self._values.of(call, 0, widely=False)
        if any(isinstance(value, Read) for value in values):
            return False
        for value in values:
            if isinstance(value, Call) and value.member.name == "findViewById" and value.at != call.at:
                return self._is_unattached(value)
            if (isinstance(value, Made) and value.where) or (
                isinstance(value, Call) and value.member.name == "inflate"
            ):
                return True
        return False
