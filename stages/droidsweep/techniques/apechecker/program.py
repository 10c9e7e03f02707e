"""The app's classes, and which of their methods can run (algorithm 1, lines 2 and 3)."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from droidsweep.apk.app import App
from droidsweep.apk.body import Body
from droidsweep.apk.bytecode import CALLS, Instruction, Op, decode
from droidsweep.apk.dex import Class, Member, Method, read_classes
from droidsweep.apk.layouts import Layouts
from droidsweep.failures.owners import Owner, owner_of
from droidsweep.gui.graph import reachable
from droidsweep.techniques.apechecker.apis import classes_of, framework_parents

MAX_INSTRUCTIONS = 2_000_000  # about 250 bytes each
ACTIVITY = "android.app.Activity"
FRAGMENTS = frozenset(classes_of("@Fragment"))

_COMPONENTS = FRAGMENTS | {ACTIVITY, "android.app.Service", "android.app.Application"}
# The system calls only these on a component, so that its other public methods may be dead.
_CALLBACK = re.compile(r"(on|dispatch|attach)[A-Z]\w*|run|handleMessage|(before|after)TextChanged|finish")
_FOUND_BY_NAME = ("_ViewBinding", "$$ViewBinder", "$$ViewInjector", "_Impl")  # generated, and loaded by reflection


class Site(NamedTuple):
    body: Body
    at: int

    @property
    def instruction(self) -> Instruction:
        return self.body.instructions[self.at]


class Program:
    """Departure: the paper takes Soot's call graph. This is a rapid type analysis that never enters a library."""

    def __init__(self, app: App, *, libraries: bool = False) -> None:
        self.app = app
        self.classes = read_classes(app.apks)
        self.layouts = Layouts(app.apks)
        self.bodies: dict[Method, Body] = {}  # the reachable methods
        self.left_out: set[Method] = set()  # reachable, but past the limit
        self.live: dict[str, Class] = {}  # the classes that have instances
        self.calls: defaultdict[tuple[str, str], list[Site]] = defaultdict(list)  # by name and descriptor
        self.writes: defaultdict[str, list[Site]] = defaultdict(list)  # by field
        self.mentions: defaultdict[str, list[Site]] = defaultdict(list)  # where a class is made, or named
        self.ancestry, self.lineage = cache(self._ancestry), cache(self._lineage)
        self.field, self.is_read, self.callers = cache(self._field), cache(self._is_read), cache(self._callers)
        self.overriders, self.is_own = cache(self._overriders), cache(self._is_own)
        self._libraries = libraries
        self._dispatched: set[tuple[str, str]] = set()
        self._uncalled: defaultdict[tuple[str, str], list[Method]] = defaultdict(list)
        self._queue: deque[Method] = deque()
        self._loaded: set[str] = set()
        self._instances: defaultdict[str, list[str]] = defaultdict(list)
        self._reach()

    def _is_own(self, cls: str) -> bool:
        """Whether its name shows it to be the app's. An application id need not be the package of the code."""
        packages = (self.app.package, self.app.launcher.rpartition(".")[0])
        return self._libraries or any(owner_of(cls, package) in (Owner.APP, Owner.VENDOR) for package in packages)

    def is_a(self, cls: str, *parents: str) -> bool:
        return not self.ancestry(cls).isdisjoint(parents)

    def is_screen(self, cls: str) -> bool:
        return self.is_a(cls, ACTIVITY, *FRAGMENTS)

    def instances(self, cls: str) -> list[str]:
        """The instantiated classes that are `cls` or extend it."""
        return self._instances.get(cls, [])

    def resolve(self, cls: str, name: str, descriptor: str) -> Method | None:
        """What a call on an instance of `cls` runs, if that is code which we read."""
        found = (owner.methods.get((name, descriptor)) for owner in self.lineage(cls))
        return next((method for method in found if method and method.code_offset), None)

    def named(self, cls: str, name: str) -> list[Method]:
        """The reachable methods of that name which an instance has. A bridge stands for the method that it calls."""
        found: dict[str, Method] = {}
        for owner in self.lineage(cls):
            for method in owner.methods.values():
                if method.name == name and method in self.bodies:
                    found.setdefault(method.descriptor, method)
        return [method for method in found.values() if method.is_bridge] or list(found.values())

    def is_callback(self, method: Method) -> bool:
        """Whether code that we do not read may call it."""
        if not method.is_virtual:
            return False
        ancestry = self.ancestry(method.owner.name)
        if not ancestry.isdisjoint(_COMPONENTS):
            return bool(_CALLBACK.fullmatch(method.name)) or method.name in self.layouts.strings
        foreign = (cls for cls in ancestry if not self.is_read(cls))
        return method.name.startswith("onEvent") or any(self._may_declare(cls, method) for cls in foreign)

    def _may_declare(self, cls: str, method: Method) -> bool:
        if cls in self.classes:
            return (method.name, method.descriptor) in self.classes[cls].methods
        return cls not in ("java.lang.Object", "java.io.Serializable", "java.lang.Enum")

    def _is_read(self, cls: str) -> bool:
        if cls not in self.classes:
            return False
        return self.is_own(cls) or owner_of(cls, self.app.package) is Owner.OTHER

    def _ancestry(self, cls: str) -> frozenset[str]:
        def parents(name: str) -> Iterable[str]:
            known = self.classes.get(name)
            return filter(None, (known.superclass, *known.interfaces) if known else framework_parents(name))

        return frozenset(reachable([cls], parents))

    def _lineage(self, cls: str) -> tuple[Class, ...]:
        """The classes whose code an instance runs, the nearest first, and then its interfaces."""
        names: dict[str, None] = {}
        parent = cls
        while self.is_read(parent) and parent not in names:
            names[parent] = None
            parent = self.classes[parent].superclass
        names.update(dict.fromkeys(sorted(filter(self.is_read, self.ancestry(cls)))))
        return tuple(self.classes[name] for name in names)

    def _field(self, field: Member) -> str:
        """The field's name under the class that declares it."""
        owner = next((owner.name for owner in self.lineage(field.cls) if field.name in owner.fields), field.cls)
        return f"{owner}.{field.name}"

    def _overriders(self, call: Member) -> tuple[Method, ...]:
        """The methods that a virtual call may run; none for a foreign type such as Runnable, which fits too many."""
        if not self.is_read(call.cls):
            return ()
        found = (self.resolve(cls, call.name, call.descriptor) for cls in self.instances(call.cls))
        return tuple(dict.fromkeys(method for method in found if method))

    def _callers(self, method: Method) -> list[Site]:
        def runs_it(call: Instruction) -> bool:
            return (
                method in self.overriders(call.operand) if call.op is Op.CALL else self.resolve(*call.operand) is method
            )

        return [site for site in self.calls.get((method.name, method.descriptor), ()) if runs_it(site.instruction)]

    def _reach(self) -> None:
        for name in self._entry_classes():
            self._instantiate(name, constructed=True)
        instructions = 0
        while self._queue:
            if (method := self._queue.popleft()) in self.bodies or not method.code_offset:
                continue
            if instructions > MAX_INSTRUCTIONS:
                self.left_out.add(method)
                continue
            body = self.bodies[method] = Body(method, decode(method))
            instructions += len(body.instructions)
            self._index(body)
        for name in self.live:
            for parent in self.ancestry(name):
                self._instances[parent].append(name)

    def _entry_classes(self) -> Iterator[str]:
        """The classes that the system may instantiate. A declared activity that nothing starts is none (5.2)."""
        for component in self.app.components:
            if component.enabled and (component.exported or component.filters or component.kind == "provider"):
                yield component.alias_of or component.name
        yield from (name for name in self.classes if self.is_read(name) and self.is_a(name, "android.app.Application"))
        for text in sorted(self.layouts.strings):
            yield self.app.package + text if text.startswith(".") else text

    def _index(self, body: Body) -> None:
        for at, instruction in enumerate(body.instructions):
            op, operand = instruction.op, instruction.operand
            if op in CALLS:
                signature = (operand.name, operand.descriptor)
                self.calls[signature].append(Site(body, at))
                if op is Op.CALL:
                    self._dispatched.add(signature)
                    self._queue += self._uncalled.pop(signature, ())
                elif target := self.resolve(*operand):
                    self._load(operand.cls)
                    self._queue.append(target)
            elif op is Op.PUT:
                self.writes[self.field(operand)].append(Site(body, at))
            elif op is Op.GET and not instruction.sources:
                self._load(operand.cls)
            elif op in (Op.NEW, Op.CLASS, Op.CONST) and operand in self.classes and self.is_read(operand):
                self.mentions[operand].append(Site(body, at))
                self._instantiate(operand, constructed=op is not Op.NEW)

    def _load(self, cls: str) -> None:
        if cls not in self._loaded:
            self._loaded.add(cls)
            self._queue += filter(None, (owner.methods.get(("<clinit>", "()V")) for owner in self.lineage(cls)))

    def _instantiate(self, name: str, *, constructed: bool) -> None:
        """Marks a class as instantiated. With `constructed`, code that we do not read calls its constructor."""
        if not self.is_read(name):
            return
        if constructed:
            self._queue += (method for method in self.classes[name].methods.values() if method.name == "<init>")
        if name in self.live:
            return
        self.live[name] = self.classes[name]
        self._load(name)
        for owner in self.lineage(name):
            for signature, method in owner.methods.items():
                if method.is_virtual and (signature in self._dispatched or self.is_callback(method)):
                    self._queue.append(method)
                elif method.is_virtual:
                    self._uncalled[signature].append(method)
        for suffix in _FOUND_BY_NAME:
            self._instantiate(name + suffix, constructed=True)
