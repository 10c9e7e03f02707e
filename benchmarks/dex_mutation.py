"""Seeds one regression into an APK's dex, in place. The copy is unsigned, so only the embedded device runs it."""

import hashlib
import struct
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from droidsweep.apk.bytecode import WIDTHS, payload_width
from droidsweep.apk.dex import Method

KINDS = ("reversed condition", "dropped call", "wrong constant")

_CONDITIONS = range(0x32, 0x3E)  # each stands beside its opposite
_CALLS = (0x6E, 0x70, 0x71, 0x72, 0x74, 0x76, 0x77, 0x78)  # all but those of a superclass's method
_SMALL_CONSTANT, _CONSTANT, _ADD_LITERAL = 0x12, 0x13, 0xD8


class Mutation(NamedTuple):
    kind: str
    method: str
    dex: str  # the file's name
    offset: int
    units: tuple[int, ...]  # what stands there instead


def mutations(method: Method) -> Iterator[Mutation]:
    dex, start = method.owner.dex, method.code_offset + 16
    units = struct.unpack_from(f"<{struct.unpack_from('<I', dex.data, start - 4)[0]}H", dex.data, start)
    at = 0
    while at < len(units):
        opcode = units[at] & 0xFF
        width = payload_width(units, at) if units[at] and not opcode else WIDTHS[opcode]
        if found := _mutated(method, opcode, units[at : at + width]):
            yield Mutation(found[0], f"{method}{method.descriptor}", dex.name.split()[0], start + 2 * at, found[1])
        at += width


def _mutated(method: Method, opcode: int, units: tuple[int, ...]) -> tuple[str, tuple[int, ...]] | None:
    if opcode in _CONDITIONS:
        return KINDS[0], (units[0] ^ 1,)
    if opcode in _CALLS:
        called = method.owner.dex.method(units[1])
        return (KINDS[1], (0, 0, 0)) if called.descriptor.endswith(")V") and called.name != "<init>" else None
    if opcode == _SMALL_CONSTANT and units[0] >> 12:  # a zero may be a null, which has no neighbour
        return KINDS[2], (units[0] - 0x1000,)
    if opcode in (_CONSTANT, _ADD_LITERAL) and units[1]:
        return KINDS[2], (units[0], (units[1] + (1 if opcode == _CONSTANT else 0x100)) & 0xFFFF)
    return None


def repack(apk: Path, target: Path, mutation: Mutation | None = None) -> Path:
    """With no mutation, it is another file with the same code."""
    with zipfile.ZipFile(apk) as source, zipfile.ZipFile(target, "w") as copy:
        for member in source.infolist():
            data = source.read(member)
            if mutation and member.filename == mutation.dex:
                data = _patched(bytearray(data), mutation)
            if not member.filename.endswith((".RSA", ".DSA", ".EC", ".SF")):
                copy.writestr(zipfile.ZipInfo(member.filename), data, member.compress_type)
    return target


def _patched(dex: bytearray, mutation: Mutation) -> bytes:
    struct.pack_into(f"<{len(mutation.units)}H", dex, mutation.offset, *mutation.units)
    dex[12:32] = hashlib.sha1(dex[32:]).digest()
    struct.pack_into("<I", dex, 8, zlib.adler32(dex[12:]))
    return bytes(dex)
