"""Which methods and resources differ between two builds, whatever R8 and the compiler have renamed or renumbered."""

import difflib
import re
import zipfile
from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cache, cached_property
from typing import Literal, NamedTuple

from droidsweep.apk.app import App
from droidsweep.apk.archive import open_zip, read_member
from droidsweep.apk.dex import Member, Method, read_classes
from droidsweep.apk.listing import Type, listing
from droidsweep.apk.manifest import NAME as MANIFEST
from droidsweep.apk.manifest import Manifest
from droidsweep.apk.resources import resources
from droidsweep.failures.mapping import Mapping
from droidsweep.failures.owners import Owner, owner_of
from droidsweep.failures.stack import Frame

Body = tuple[tuple[int, Hashable, tuple[int, ...]], ...]  # each line of a listing, with a plain operand

_OWN = (Owner.APP, Owner.VENDOR, Owner.OTHER)
_GENERATED = re.compile(r"(?:^|\.)(?:R|R\$\w+|BuildConfig)$")
# What compilers add to names: the numbers and hashes of inner classes and lambdas, and Kotlin's name of the module.
_NUMBERING = re.compile(
    r"(?<=\$)\d+|(?<=Lambda)\d+|(?<=[lL]ambda[$-])[\w-]{20,}|(?<=lambda-)\d+|\$\w+_\w*(?i:release|debug)\b"
)
_CLASS_IN_DESCRIPTOR = re.compile(r"L([^;]+);")
_MINIFIED_SHARE = 0.1  # of the classes have a name of one or two letters
_RESOURCES = ("res/", "assets/", "resources.arsc")
_REFERENCE = re.compile(r"@(7F[0-9A-F]{6})")
_MOST_NEAR = 20
_LONGEST_COMPARED = 2_000  # instructions
_LARGEST_XML = 4 << 20


class CodeChange(NamedTuple):
    unit: Literal["method", "resource"]
    change: Literal["added", "changed", "removed"]
    name: str  # as in the new build; as in the old one if it was removed
    source_name: str  # with no descriptor, and before R8
    old_name: str | None = None
    edits: int | None = None  # the places in a changed method that differ
    near: tuple[str, ...] = ()  # methods that lead to it, the closest first


class Code:
    """The app's own methods in one build."""

    def __init__(self, app: App, mapping: Mapping | None) -> None:
        self.mapping = mapping
        self._classes = read_classes(list(filter(zipfile.is_zipfile, app.apks)))
        self._resources = resources(app.apks).names
        self._plain = cache(self._plain_operand)
        self.is_anonymous = False  # True compares without the names that the app defines
        self.libraries = {name for name in self._classes if owner_of(self._source(name), app.package) not in _OWN}
        own = (cls for name, cls in self._classes.items() if name not in self.libraries)
        written = (cls for cls in own if not _GENERATED.search(cls.name))
        self.listings = {m: listing(m) for cls in written for m in cls.methods.values() if m.code_offset}

    @property
    def is_minified(self) -> bool:
        names = [name.rpartition(".")[2] for name in self._classes if not _GENERATED.search(name)]
        return sum(len(name) <= 2 for name in names) > _MINIFIED_SHARE * len(names)

    def source_name(self, method: Method) -> str:
        frames = self.mapping.frames(Frame(method.owner.name, method.name, "", None), None, "") if self.mapping else ()
        return f"{frames[-1].cls}.{frames[-1].method}" if frames else str(method)

    def identity(self, method: Method, *, by_name: bool) -> tuple[str, str]:
        """What it has in common with its counterpart in the other build."""
        return _NUMBERING.sub("", self.source_name(method)) if by_name else "", self._descriptor(method.descriptor)

    def body(self, method: Method) -> Body:
        return tuple((opcode, self._plain(operand), registers) for opcode, operand, registers in self.listings[method])

    def near(self, method: Method) -> tuple[str, ...]:
        """Its callers and the makers of its class, theirs, and then the other methods of its file."""
        first = self._leading_to(method)
        second = [further for nearer in first for further in self._leading_to(nearer)]
        same_file = self._classes.get(method.owner.name.partition("$")[0], method.owner).methods.values()
        return tuple(dict.fromkeys(full_name(m) for m in (*first, *second, *same_file) if m is not method))[:_MOST_NEAR]

    def _leading_to(self, method: Method) -> list[Method]:
        called = Member(method.owner.name, method.name, method.descriptor)
        return [*self._users.get(called, ()), *self._users.get(Type(method.owner.name), ())][:_MOST_NEAR]

    @cached_property
    def _users(self) -> dict[Hashable, list[Method]]:
        users: dict[Hashable, list[Method]] = defaultdict(list)
        for method, lines in self.listings.items():
            for operand in dict.fromkeys(line.operand for line in lines if isinstance(line.operand, Member | Type)):
                users[operand].append(method)
        return users

    def _source(self, cls: str) -> str:
        return self.mapping.class_name(cls) if self.mapping else cls

    def _class(self, name: str) -> str:
        if name.startswith("["):
            return self._descriptor(name)
        return "" if self.is_anonymous and name in self._classes else _NUMBERING.sub("", name)

    def _descriptor(self, text: str) -> str:
        return _CLASS_IN_DESCRIPTOR.sub(lambda found: f"L{self._class(found[1].replace('/', '.'))};", text)

    def _plain_operand(self, operand: Hashable) -> Hashable:
        match operand:
            case Member(cls, name, descriptor):
                kind = self._descriptor(descriptor) if descriptor.startswith("(") else self._class(descriptor)
                return self._class(cls), self._class(cls) and _NUMBERING.sub("", name), kind
            case Type(name):
                return self._class(name)
            case tuple():
                return tuple(self._resources.get(number, number) for number in operand)
        return operand


def full_name(method: Method) -> str:
    """As the `methods` table has it."""
    return f"{method}{method.descriptor}"


def changed_methods(old: Code, new: Code) -> Iterator[CodeChange]:
    """With minified names, a method is unchanged if the other build has its body anywhere."""
    is_minified = old.is_anonymous = new.is_anonymous = old.is_minified or new.is_minified
    by_name = all(code.mapping or not code.is_minified for code in (old, new))
    before, after = (
        {m: (None if is_minified else code.identity(m, by_name=True), code.body(m)) for m in code.listings}
        for code in (old, new)
    )
    kept = set(before.values()) & set(after.values())
    gone = defaultdict(list)
    for method in (method for method, form in before.items() if form not in kept):
        gone[old.identity(method, by_name=by_name)].append(method)
    for method in (method for method, form in after.items() if form not in kept):
        found = CodeChange("method", "added", full_name(method), new.source_name(method), near=new.near(method))
        if alike := gone[new.identity(method, by_name=by_name)]:
            was = min(alike, key=lambda other: abs(len(old.listings[other]) - len(new.listings[method])))
            alike.remove(was)
            edits = _edits(before[was][1], after[method][1])
            found = found._replace(change="changed", old_name=full_name(was), edits=edits)
        yield found
    for method in (method for methods in gone.values() for method in methods):
        yield CodeChange("method", "removed", full_name(method), old.source_name(method), full_name(method))


def _edits(old: Body, new: Body) -> int | None:
    if max(len(old), len(new)) > _LONGEST_COMPARED:
        return None
    before, after = ([line[:2] for line in body] for body in (old, new))  # without their registers
    changes = difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return max(1, sum(tag != "equal" for tag, *_ in changes))


def changed_libraries(old: Code, new: Code) -> Iterator[CodeChange]:
    """Their methods are not compared. Another version of a library nearly always has other classes."""
    if len(old.libraries) != len(new.libraries) or (not old.is_anonymous and old.libraries != new.libraries):
        yield CodeChange("resource", "changed", "libraries", "libraries")


def changed_resources(old: App, new: App) -> Iterator[CodeChange]:
    before, after = _contents(old), _contents(new)
    for name in sorted(before.keys() | after.keys()):
        if before.get(name) != after.get(name):
            found = CodeChange("resource", "changed" if name in after else "removed", name, name)
            yield found if name in before else found._replace(change="added")


def _contents(app: App) -> dict[str, Hashable]:
    """Its strings in the default language, its manifest and its files. Ids in compiled XML are read as names."""
    table = resources(app.apks)
    found: dict[str, Hashable] = {f"string/{name}": text for is_other, name, text in table.strings if not is_other}
    for apk in filter(zipfile.is_zipfile, app.apks):
        declared = repr(Manifest(apk).declarations)
        named = _REFERENCE.sub(lambda reference: str(table.names.get(int(reference[1], 16))), declared)
        found[MANIFEST] = (found.get(MANIFEST), named)
        with open_zip(apk) as archive:
            for member in (each for each in archive.infolist() if each.filename.startswith(_RESOURCES)):
                found[member.filename] = member.CRC
                if member.filename.endswith(".xml") and member.file_size <= _LARGEST_XML and not member.file_size % 4:
                    words = array("I", read_member(archive, member.filename, _LARGEST_XML))
                    found[member.filename] = hash(tuple(table.names.get(word, word) for word in words))
    return found
