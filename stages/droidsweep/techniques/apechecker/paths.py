"""Section 3.3, algorithm 2: program traces, from the start of the work back to the launcher."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from droidsweep.apk.bytecode import Op
from droidsweep.apk.dex import Method
from droidsweep.techniques.apechecker.environment import Conditions
from droidsweep.techniques.apechecker.handlers import Handlers
from droidsweep.techniques.apechecker.program import ACTIVITY, Program, Site
from droidsweep.techniques.apechecker.suspect import Event, Path
from droidsweep.techniques.apechecker.values import Values

MAX_TRACES, MAX_LENGTH = 10, 20  # section 4
_MAX_PENDING = 2000


class _Link(NamedTuple):
    site: Site
    is_callback: bool = False  # the system calls its method; otherwise the next link does


class Paths:
    def __init__(self, program: Program, values: Values) -> None:
        self._program = program
        self._handlers = Handlers(program, values)
        self._conditions = Conditions(values)
        aliases = {component.name: component.alias_of for component in program.app.components}
        self._launcher = aliases.get(program.app.launcher) or program.app.launcher

    def to(self, start: Sequence[Site], chain: Sequence[Site]) -> list[Path]:
        """The paths to `start`, which is the starting call and its known callers. `chain` leads on to the use."""
        found: dict[tuple[Event, ...], Path] = {}
        for trace in self._traces(start):
            sites = [link.site for link in reversed(trace)]
            needs, texts = self._conditions.of([*sites, *chain])
            events = self._events(trace)
            methods = tuple(str(site.body.method) for site in sites)
            found.setdefault(events, Path(methods=methods, events=events, needs=needs, texts=texts))
            if len(found) == MAX_TRACES:
                break
        return list(found.values())

    def _traces(self, start: Sequence[Site]) -> Iterator[tuple[_Link, ...]]:
        """Departure: breadth first, and only finished traces count towards the limit, so dead ends use up none."""
        pending = deque([tuple(map(_Link, start))])
        for _ in range(_MAX_PENDING):
            if not pending:
                return
            trace = pending.popleft()
            method = trace[-1].site.body.method
            entered = (*trace[:-1], _Link(trace[-1].site, is_callback=True))
            is_entry = self._program.is_callback(method) or (method.name == "<init>" and self._is_activity(method))
            if is_entry and (requests := [site for site in self._requests(method) if _is_new(site, trace)]):
                pending += [(*entered, _Link(site)) for site in requests]
            elif is_entry and self._program.is_a(self._launcher, method.owner.name):
                yield entered
            elif len(trace) < MAX_LENGTH and is_entry:
                pending += [(*entered, _Link(site)) for site in self._makers(method) if _is_new(site, trace)]
            if len(trace) < MAX_LENGTH:
                pending += [(*trace, _Link(site)) for site in self._program.callers(method) if _is_new(site, trace)]

    def _makers(self, callback: Method) -> Iterator[Site]:
        """The sites that lead to a callback: where its object is made, or its component is named."""
        for cls in self._program.instances(callback.owner.name):
            if self._program.resolve(cls, callback.name, callback.descriptor) is callback:
                yield from self._program.mentions.get(cls, ())

    def _requests(self, callback: Method) -> Iterator[Site]:
        """Where a screen, or a listener within it, asks for what its onActivityResult gets."""
        if callback.name == "onActivityResult":
            for (name, _), sites in self._program.calls.items():
                if name == "startActivityForResult":
                    yield from (s for s in sites if s.body.method.owner.name.partition("$")[0] == callback.owner.name)

    def _is_activity(self, method: Method) -> bool:
        return self._program.is_a(method.owner.name, ACTIVITY)

    def _events(self, trace: Sequence[_Link]) -> tuple[Event, ...]:
        events: list[Event] = []
        called: list[Site] = []  # the sites that the next callback leads to
        for link, maker in zip(trace, [*trace[1:], None], strict=True):
            called.append(link.site)
            if link.is_callback:
                is_listener = maker is not None and maker.site.instruction.op is Op.NEW
                is_listener = is_listener and not self._program.is_screen(link.site.body.method.owner.name)
                if event := self._handlers.event(link.site, maker.site if maker and is_listener else None):
                    for site in reversed(called[:-1]):
                        event = self._handlers.narrowed(event, site)
                    events.append(event)
                called = []
        return tuple(reversed(events))


def _is_new(site: Site, trace: Sequence[_Link]) -> bool:
    return all(link.site.body is not site.body for link in trace)
