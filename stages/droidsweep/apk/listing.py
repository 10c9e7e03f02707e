"""A method's instructions in a form that can be compared between two dex files."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from droidsweep.apk.bytecode import WIDTHS, payload_width
from droidsweep.apk.dex import DAMAGE, Dex, Member, Method


class Type(NamedTuple):
    name: str


Operand = Member | Type | str | tuple[int, ...]  # what an index stands for, or else the numbers that it holds


class Line(NamedTuple):
    opcode: int
    operand: Operand
    registers: tuple[int, ...]  # as they are packed


_STRING, _JUMBO_STRING = 0x1A, 0x1B
_TYPES = {0x1C, 0x1F, 0x20, 0x22, 0x23, 0x24, 0x25}
_FIELDS = set(range(0x52, 0x6E))
_METHODS = {*range(0x6E, 0x73), *range(0x74, 0x79)}
_JUMPS = {0x26, *range(0x29, 0x2D), *range(0x32, 0x3E), *range(0xFA, 0x100)}  # and the rare other kinds of index
_SHORT_GOTO, _SMALL_CONSTANT, _CONSTANT, _HIGH_CONSTANT = 0x28, 0x12, 0x14, 0x15
_LITERALS = {0x13, *range(0x16, 0x1A), *range(0xD0, 0xE3)}


def listing(method: Method) -> list[Line]:
    """The distances of jumps are left out, as they change with every instruction in between."""
    dex, offset = method.owner.dex, method.code_offset
    try:
        size = struct.unpack_from("<I", dex.data, offset + 12)[0] if offset else 0
        return list(_lines(dex, struct.unpack_from(f"<{size}H", dex.data, offset + 16)))
    except DAMAGE as error:
        raise dex.damaged() from error


def _lines(dex: Dex, units: tuple[int, ...]) -> Iterator[Line]:
    at = 0
    while at < len(units):
        opcode, high = units[at] & 0xFF, units[at] >> 8
        width = payload_width(units, at) if high and not opcode else WIDTHS[opcode]
        rest, at = units[at + 1 : at + width], at + width
        if opcode:
            yield _line(dex, opcode, high, rest)
        elif high:
            yield Line(0, _payload(high, rest), ())


def _line(dex: Dex, opcode: int, high: int, rest: tuple[int, ...]) -> Line:
    if opcode in _METHODS:
        return Line(opcode, dex.method(rest[0]), (high, rest[1]))
    if opcode in _FIELDS:
        return Line(opcode, dex.field(rest[0]), (high,))
    if opcode in _TYPES:
        return Line(opcode, Type(dex.type(rest[0])), (high, *rest[1:]))
    if opcode in (_STRING, _JUMBO_STRING):
        return Line(_STRING, dex.string(_number(rest)), (high,))
    if opcode in (_CONSTANT, _HIGH_CONSTANT):  # a resource's id may be either
        return Line(_CONSTANT, (_number(rest if opcode == _CONSTANT else (0, *rest)),), (high,))
    if opcode == _SMALL_CONSTANT:
        return Line(opcode, (high >> 4,), (high & 0xF,))
    if opcode == _SHORT_GOTO or opcode in _JUMPS:
        is_goto = _SHORT_GOTO <= opcode <= _SHORT_GOTO + 2
        return Line(_SHORT_GOTO, (), ()) if is_goto else Line(opcode, (), (high,))
    return Line(opcode, rest, (high,)) if opcode in _LITERALS else Line(opcode, (), (high, *rest))


def _payload(kind: int, units: tuple[int, ...]) -> tuple[int, ...]:
    """The keys of a packed or a sparse switch, or else the 32-bit words of an array."""
    if kind == 1:
        return tuple(_number(units[1:3]) + case for case in range(units[0]))
    words = units[1 : 1 + 2 * units[0]] if kind == 2 else units[3:]
    return tuple(_number(words[at : at + 2]) for at in range(0, len(words), 2))


def _number(units: tuple[int, ...]) -> int:
    return sum(unit << 16 * place for place, unit in enumerate(units))
