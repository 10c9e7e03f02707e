"""Algorithm 1, line 13: whether a UI-safe check decides if an instruction runs, in its method or a callee."""

import re
from collections.abc import Iterator
from enum import Flag, auto
from functools import cache

from droidsweep.apk.body import Body
from droidsweep.apk.bytecode import CALLS, Op
from droidsweep.techniques.apechecker.apis import Apis
from droidsweep.techniques.apechecker.branches import live_calls
from droidsweep.techniques.apechecker.program import Program, Site
from droidsweep.techniques.apechecker.values import Call, Frame, Made, Read, Values

_TEARDOWN = re.compile(r"on(Pause|Stop|SaveInstanceState|Destroy|DestroyView|Detach|RetainNonConfigurationInstance)")
_TEARDOWN_DEPTH, _CHECK_DEPTH = 3, 3


class Guard(Flag):
    NONE = 0
    THREAD = auto()
    STATE = auto()


class Guards:
    """Finds guards. Departure: clearing a field or cancelling the work as a screen closes counts as one."""

    def __init__(self, program: Program, apis: Apis, values: Values) -> None:
        self._program, self._apis, self._values = program, apis, values
        self._flags: set[str] = set()
        self._cancelled: set[str] = set()  # fields and classes
        self.on, self._made, self._returned = cache(self._on), cache(self._made_by), cache(self._returned_by)
        for method, body in program.bodies.items():
            if _TEARDOWN.fullmatch(method.name):
                self._tear_down(Frame(body), _TEARDOWN_DEPTH, set())

    def is_cancelled(self, call: Call, work: Made | None = None) -> bool:
        """Whether the work, or the handler or dialog that a call is given, is cancelled as its screen goes."""
        return not self._cancelled.isdisjoint([*self._subjects(call), work and work.cls])

    def is_modal(self, dismissal: Site) -> bool:
        """Whether Back cannot close the dialog, so that the user cannot leave its activity either."""
        verdicts = []
        for value in self._values.of(Call(Frame(dismissal.body), dismissal.at), 0):
            if isinstance(value, Call) and str(value.member) == "android.app.ProgressDialog.show":
                verdicts.append(self._values.constants(value, 4) == {0} or len(value.instruction.sources) < 5)
            elif isinstance(value, Made) and value.where:
                calls = live_calls(self._values, value.where.frame)
                settings = [call for call in calls if call.member.name == "setCancelable"]
                verdicts.append([self._values.constants(call, 1) for call in settings] == [{0}])
        return bool(verdicts) and all(verdicts)

    def _tear_down(self, frame: Frame, depth: int, seen: set[Body]) -> None:
        seen.add(frame.body)
        for at, instruction in enumerate(frame.body.instructions):
            call = Call(frame, at)
            if instruction.op is Op.PUT and frame.body.method.name != "<init>":
                self._flags.add(self._program.field(instruction.operand))
            elif instruction.op in CALLS and call.member in self._apis.cancellations:
                self._cancelled.update(self._subjects(call, skip_receiver=call.member.name == "removeCallbacks"))
            elif instruction.op in CALLS and depth:
                for callee in self._values.callees(call):
                    if callee.body not in seen:
                        self._tear_down(callee, depth - 1, seen)

    def _subjects(self, call: Call, *, skip_receiver: bool = False) -> Iterator[str]:
        for source in range(skip_receiver, min(2, len(call.instruction.sources))):
            for value in self._values.of(call, source):
                if isinstance(value, Read):
                    yield value.field
                elif isinstance(value, Made) and value.where and self._program.is_read(value.cls):
                    yield value.cls

    def _on(self, site: Site, depth: int = _CHECK_DEPTH) -> Guard:
        guard = Guard.NONE
        for decision in site.body.decisions(site.at):
            guard |= self._inputs(Site(site.body, decision.branch), depth)
        return guard

    def _inputs(self, site: Site, depth: int) -> Guard:
        """The checks that an instruction's sources come from."""
        guard = Guard.NONE
        for source in range(len(site.instruction.sources) if depth >= 0 else 0):
            origins = site.body.origins(site.at, source)
            for origin in (origin for origin in origins if origin >= 0):
                guard |= self._made(Site(site.body, origin), depth)
                if len(origins) > 1 and depth > 0:  # as in `ok = a && b`, where branches choose between constants
                    guard |= self.on(Site(site.body, origin), depth - 1)
        return guard

    def _made_by(self, site: Site, depth: int) -> Guard:
        op, operand = site.instruction.op, site.instruction.operand
        if op is Op.GET:
            return Guard.STATE if self._program.field(operand) in self._flags else Guard.NONE
        if op not in CALLS:
            return self._inputs(site, depth - 1)
        if operand in self._apis.thread_checks:
            return Guard.THREAD
        if operand in self._apis.state_checks:
            return Guard.STATE
        if operand.name in ("isAtLeast", "equals", "areEqual", "compareTo", "booleanValue", "get"):
            return self._inputs(site, depth - 1)
        guard = Guard.NONE
        for callee in self._values.callees(Call(Frame(site.body), site.at)) if depth > 0 else ():
            guard |= self._returned(callee.body, depth - 1)
        return guard

    def _returned_by(self, body: Body, depth: int) -> Guard:
        guard = Guard.NONE
        for at, instruction in enumerate(body.instructions):
            # A predicate may choose its answer by any of its branches, and then jump to one shared return.
            if instruction.op is Op.RETURN or (instruction.op is Op.IF and body.method.descriptor.endswith("Z")):
                guard |= self._inputs(Site(body, at), depth)
        return guard
