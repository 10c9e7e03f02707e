"""The tables of a dex file (https://source.android.com/docs/core/runtime/dex-format), read only when asked for.

androguard can read them too, but it builds an object for every instruction of every library first.
"""

import re
import struct
from bisect import bisect_left
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from droidsweep.apk.archive import open_zip, read_member
from droidsweep.base.errors import BadInput

MAX_CODE_BYTES = 512 << 20
DEX_NAME = re.compile(r"classes\d*\.dex")
DAMAGE = (IndexError, KeyError, struct.error)  # what an offset or index that points nowhere raises

_NO_INDEX = 0xFFFFFFFF
_PRIVATE, _STATIC, _BRIDGE, _ABSTRACT = 0x2, 0x8, 0x40, 0x400


class Member(NamedTuple):
    """A method or field, as an instruction names it."""

    cls: str
    name: str
    descriptor: str

    def __str__(self) -> str:
        return f"{self.cls}.{self.name}"


@dataclass(eq=False, slots=True)
class Method:
    owner: "Class"
    name: str
    descriptor: str
    flags: int
    code_offset: int  # 0 if it is abstract or native

    def __str__(self) -> str:
        return f"{self.owner.name}.{self.name}"

    @property
    def is_static(self) -> bool:
        return bool(self.flags & _STATIC)

    @property
    def is_virtual(self) -> bool:
        return not self.flags & (_STATIC | _PRIVATE) and self.name != "<init>"

    @property
    def is_bridge(self) -> bool:
        """The compiler made it only to call another method."""
        return bool(self.flags & _BRIDGE) or self.name.startswith(("access$", "-$$Nest$", "$r8$lambda$"))


@dataclass(eq=False)
class Class:
    dex: "Dex"
    name: str
    flags: int
    superclass: str
    interfaces: tuple[str, ...]
    source_file: str
    _data_offset: int = field(repr=False)

    @property
    def is_abstract(self) -> bool:
        """An interface is too."""
        return bool(self.flags & _ABSTRACT)

    @property
    def methods(self) -> dict[tuple[str, str], Method]:
        """By name and descriptor."""
        return self._members[1]

    @property
    def fields(self) -> frozenset[str]:
        return self._members[0]

    @cached_property
    def _members(self) -> tuple[frozenset[str], dict[tuple[str, str], Method]]:
        fields, methods = [], {}
        try:
            cursor = Cursor(self.dex.data, self._data_offset)
            for group, count in enumerate([cursor.unsigned() for _ in range(4)] if self._data_offset else []):
                index = 0
                for _ in range(count):
                    index += cursor.unsigned()
                    flags = cursor.unsigned()
                    if group < 2:
                        fields.append(self.dex.field(index).name)
                    else:
                        _, name, descriptor = self.dex.method(index)
                        methods[name, descriptor] = Method(self, name, descriptor, flags, cursor.unsigned())
        except DAMAGE as error:
            raise self.dex.damaged() from error
        return frozenset(fields), methods


class Cursor:
    """Reads LEB128 numbers."""

    def __init__(self, data: bytes, offset: int) -> None:
        self._data = data
        self.offset = offset

    def byte(self) -> int:
        self.offset += 1
        return self._data[self.offset - 1]

    def unsigned(self) -> int:
        value = 0
        for shift in range(0, 35, 7):
            byte = self.byte()
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                break
        return value

    def signed(self) -> int:
        start = self.offset
        value = self.unsigned()
        bits = 7 * (self.offset - start)
        return value - (1 << bits) if value >> (bits - 1) else value


class Dex:
    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self.data = data
        if len(data) < 0x70 or not data.startswith(b"dex\n") or len(data) < struct.unpack_from("<I", data, 32)[0]:
            raise self.damaged()
        header = struct.unpack_from("<12I", data, 56)
        self._strings, self._types, self._protos, self._fields, self._methods, self._classes = header[1::2]
        string_count, self._type_count, _, _, self._method_count, self._class_count = header[::2]
        tables = (
            (self._strings, 4 * string_count),
            (self._types, 4 * self._type_count),
            (self._methods, 8 * self._method_count),
        )
        if any(start + size > len(data) for start, size in tables):
            raise self.damaged()
        self.string, self.type = cache(self._string), cache(self._type)
        self.field, self.method = cache(self._field), cache(self._method)
        self._proto = cache(self._read_proto)

    def damaged(self) -> BadInput:
        return BadInput(f"{self.name} is damaged; download or build the app again")

    def classes(self) -> Iterator[Class]:
        try:
            for index in range(self._class_count):
                name, flags, parent, interfaces, source, _, data, _ = self._item("<8I", self._classes, index)
                yield Class(
                    self,
                    self.type(name),
                    flags,
                    "" if parent == _NO_INDEX else self.type(parent),
                    tuple(map(self.type, self._type_list(interfaces))),
                    "" if source == _NO_INDEX else self.string(source),
                    data,
                )
        except DAMAGE as error:
            raise self.damaged() from error

    def refers_to(self, descriptor: str, methods: Container[str]) -> bool:
        """Whether its code names one of these methods of that class."""
        try:
            if (owner := self._type_index(descriptor)) is None:
                return False
            table = struct.iter_unpack("<HHI", self.data[self._methods : self._methods + 8 * self._method_count])
            return any(cls == owner and self.string(name) in methods for cls, _, name in table)
        except DAMAGE as error:
            raise self.damaged() from error

    def defined(self, names: Iterable[str]) -> set[str]:
        """Those of the classes that it defines."""
        try:
            table = struct.iter_unpack("<I28x", self.data[self._classes : self._classes + 32 * self._class_count])
            types = {index for (index,) in table}
            return {name for name in names if self._type_index(f"L{name.replace('.', '/')};") in types}
        except DAMAGE as error:
            raise self.damaged() from error

    def _type_index(self, descriptor: str) -> int | None:
        index = bisect_left(range(self._type_count), descriptor, key=self._descriptor)  # the types are sorted
        return index if index < self._type_count and self._descriptor(index) == descriptor else None

    def _item(self, layout: str, table: int, index: int) -> tuple[int, ...]:
        return struct.unpack_from(layout, self.data, table + index * struct.calcsize(layout))

    def _string(self, index: int) -> str:
        cursor = Cursor(self.data, self._item("<I", self._strings, index)[0])
        longest = 3 * cursor.unsigned() + 1
        end = self.data.find(b"\0", cursor.offset, cursor.offset + longest)
        if end < 0:
            raise IndexError(index)
        return self.data[cursor.offset : end].decode(errors="replace")

    def _descriptor(self, index: int) -> str:
        return self.string(self._item("<I", self._types, index)[0])

    def _type(self, index: int) -> str:
        descriptor = self._descriptor(index)
        return descriptor[1:-1].replace("/", ".") if descriptor.startswith("L") else descriptor

    def _type_list(self, offset: int) -> tuple[int, ...]:
        return struct.unpack_from(f"<{self._item('<I', offset, 0)[0]}H", self.data, offset + 4) if offset else ()

    def _read_proto(self, index: int) -> str:
        _, returns, parameters = self._item("<3I", self._protos, index)
        return f"({''.join(map(self._descriptor, self._type_list(parameters)))}){self._descriptor(returns)}"

    def _field(self, index: int) -> Member:
        owner, kind, name = self._item("<HHI", self._fields, index)
        return Member(self.type(owner), self.string(name), self.type(kind))

    def _method(self, index: int) -> Member:
        owner, proto, name = self._item("<HHI", self._methods, index)
        return Member(self.type(owner), self.string(name), self._proto(proto))


def read_classes(apks: Sequence[Path]) -> dict[str, Class]:
    """Of two classes with one name the first counts, as on a device."""
    classes: dict[str, Class] = {}
    for apk in apks:
        with open_zip(apk) as archive:
            for name in sorted(filter(DEX_NAME.fullmatch, archive.namelist()), key=lambda name: (len(name), name)):
                for cls in Dex(f"{name} in {apk.name}", read_member(archive, name, MAX_CODE_BYTES)).classes():
                    classes.setdefault(cls.name, cls)
    return classes
