"""A method's instructions, reduced to what an analysis of values and control needs."""

import struct
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from droidsweep.apk.dex import DAMAGE, Cursor, Dex, Method


class Op(Enum):
    """With what `Instruction.operand` holds."""

    OTHER = auto()
    MOVE = auto()
    CONST = auto()  # a number or a string
    CLASS = auto()  # its name
    NEW = auto()  # the class
    GET = auto()  # the field; the source is the object, unless it is static
    PUT = auto()  # the field; the sources are the value and the object
    CALL = auto()  # the method, which the receiver's class chooses; the sources are the receiver and the arguments
    CALL_EXACT = auto()  # a constructor, a private method or that of a superclass
    CALL_STATIC = auto()
    IF = auto()  # "==", "!=", "<", ">=", ">" or "<="; a lone source is compared with 0
    SWITCH = auto()  # the keys, one for each target
    GOTO = auto()
    RETURN = auto()
    THROW = auto()


CALLS = (Op.CALL, Op.CALL_EXACT, Op.CALL_STATIC)


class Instruction(NamedTuple):
    address: int
    op: Op
    result: int = -1  # the register that it writes. A call stands for its move-result too
    sources: tuple[int, ...] = ()
    operand: Any = None
    targets: tuple[int, ...] = ()  # addresses


class Catch(NamedTuple):
    start: int
    end: int
    exception: str
    handler: int


@dataclass(frozen=True, slots=True)
class Code:
    first_parameter: int  # a register; `this` comes first
    instructions: tuple[Instruction, ...] = ()
    catches: tuple[Catch, ...] = ()


def _widths() -> bytes:
    """Of each opcode, in 16-bit units."""
    widths = bytearray([1] * 256)
    for width, spans in {
        2: "02 05 08 13 15-16 19-1a 1c 1f-20 22-23 29 2d-3d 44-6d 90-af d0-e2 fe-ff",
        3: "03 06 09 14 17 1b 24-26 2a-2c 6e-72 74-78 fc-fd",
        4: "fa-fb",
        5: "18",
    }.items():
        for span in spans.split():
            for opcode in range(int(span[:2], 16), int(span[-2:], 16) + 1):
                widths[opcode] = width
    return bytes(widths)


WIDTHS = _widths()
_COMPARISONS = ("==", "!=", "<", ">=", ">", "<=")
_CALL_OPS = (Op.CALL, Op.CALL_EXACT, Op.CALL_EXACT, Op.CALL_STATIC, Op.CALL)
_Units = tuple[int, ...]


def decode(method: Method) -> Code:
    dex, offset = method.owner.dex, method.code_offset
    if not offset:
        return Code(0)
    try:
        registers, parameters, _, tries, _, size = struct.unpack_from("<4H2I", dex.data, offset)
        instructions = _instructions(dex, struct.unpack_from(f"<{size}H", dex.data, offset + 16))
        catches = _catches(dex, offset + 16 + 2 * (size + size % 2), tries)
    except DAMAGE as error:
        raise dex.damaged() from error
    return Code(registers - parameters, instructions, catches)


def line_of(method: Method, address: int) -> int | None:
    """The source line, if the build kept lines."""
    data = method.owner.dex.data
    try:
        if not (offset := struct.unpack_from("<I", data, method.code_offset + 8)[0]):
            return None
        cursor, at, found = Cursor(data, offset), 0, None
        line = cursor.unsigned()
        for _ in range(cursor.unsigned()):
            cursor.unsigned()
        while opcode := cursor.byte():
            if opcode == 1:
                at += cursor.unsigned()
            elif opcode == 2:
                line += cursor.signed()
            elif opcode < 10:
                for _ in range({3: 3, 4: 4, 5: 1, 6: 1, 9: 1}.get(opcode, 0)):
                    cursor.unsigned()
            else:
                at, line = at + (opcode - 10) // 15, line + (opcode - 10) % 15 - 4
                if at > address:
                    break
                found = line
    except DAMAGE as error:
        raise method.owner.dex.damaged() from error
    return found if found and found > 0 else None


def _instructions(dex: Dex, units: _Units) -> tuple[Instruction, ...]:
    found: list[Instruction] = []
    at = 0
    while at < len(units):
        unit = units[at]
        opcode = unit & 0xFF
        if opcode == 0 and unit:
            at += payload_width(units, at)
            continue
        if at + WIDTHS[opcode] > len(units):
            raise dex.damaged()
        if 0x0A <= opcode <= 0x0C:
            found[-1] = found[-1]._replace(result=unit >> 8)
        else:
            found.append(_instruction(dex, units, at, opcode, unit >> 8))
        at += WIDTHS[opcode]
    return tuple(found)


def payload_width(units: _Units, at: int) -> int:
    count = units[at + 1]
    return {1: 4 + 2 * count, 2: 2 + 4 * count, 3: 4 + (count * (units[at + 2] | units[at + 3] << 16) + 1) // 2}[
        units[at] >> 8
    ]


def _instruction(dex: Dex, units: _Units, at: int, opcode: int, high: int) -> Instruction:
    """`high` is the byte beside the opcode: one register, or two nibbles."""
    a, b = high & 0xF, high >> 4
    if 0x6E <= opcode <= 0x72:
        rest = units[at + 2]
        registers = (rest & 0xF, rest >> 4 & 0xF, rest >> 8 & 0xF, rest >> 12, a)[:b]
        return Instruction(at, _CALL_OPS[opcode - 0x6E], -1, registers, dex.method(units[at + 1]))
    if 0x74 <= opcode <= 0x78:
        registers = tuple(range(units[at + 2], units[at + 2] + high))
        return Instruction(at, _CALL_OPS[opcode - 0x74], -1, registers, dex.method(units[at + 1]))
    if 0x52 <= opcode <= 0x6D:
        field = dex.field(units[at + 1])
        value, holder = (a, (b,)) if opcode < 0x60 else (high, ())
        if (opcode - 0x52) % 14 < 7:
            return Instruction(at, Op.GET, value, holder, field)
        return Instruction(at, Op.PUT, -1, (value, *holder), field)
    if 0x01 <= opcode <= 0x09:
        form = (opcode - 1) % 3
        to, source = (a, b) if form == 0 else (high, units[at + 1]) if form == 1 else units[at + 1 : at + 3]
        return Instruction(at, Op.MOVE, to, (source,))
    if 0x12 <= opcode <= 0x1C:
        kind = Op.CLASS if opcode == 0x1C else Op.CONST
        return Instruction(at, kind, a if opcode == 0x12 else high, (), _constant(dex, units, at, opcode))
    if opcode == 0x22:
        return Instruction(at, Op.NEW, high, (), dex.type(units[at + 1]))
    if 0x0E <= opcode <= 0x11 or 0x27 <= opcode <= 0x2C or 0x32 <= opcode <= 0x3D:
        return _jump(units, at, opcode, high)
    return _computation(units, at, opcode, high)


def _constant(dex: Dex, units: _Units, at: int, opcode: int) -> int | str:
    match opcode:
        case 0x12:
            return _signed(units[at] >> 12, 4)
        case 0x13 | 0x16:
            return _signed(units[at + 1], 16)
        case 0x14 | 0x17:
            return _long(units, at + 1)
        case 0x15 | 0x19:
            return _signed(units[at + 1], 16) << (16 if opcode == 0x15 else 48)
        case 0x18:
            return _long(units, at + 3) << 32 | _long(units, at + 1) & 0xFFFFFFFF
        case 0x1A | 0x1B:
            return dex.string(units[at + 1] if opcode == 0x1A else _long(units, at + 1))
    return dex.type(units[at + 1])


def _jump(units: _Units, at: int, opcode: int, high: int) -> Instruction:
    if opcode <= 0x11:
        return Instruction(at, Op.RETURN, -1, (high,) if opcode > 0x0E else ())
    if opcode == 0x27:
        return Instruction(at, Op.THROW)
    if opcode >= 0x32:
        compared = (high & 0xF, high >> 4) if opcode < 0x38 else (high,)
        target = at + _signed(units[at + 1], 16)
        return Instruction(at, Op.IF, -1, compared, _COMPARISONS[(opcode - 0x32) % 6], (target,))
    if opcode <= 0x2A:
        far = _signed(high, 8) if opcode == 0x28 else _signed(units[at + 1], 16) if opcode == 0x29 else None
        return Instruction(at, Op.GOTO, targets=(at + (_long(units, at + 1) if far is None else far),))
    table = at + _long(units, at + 1)
    count = units[table + 1]
    if opcode == 0x2B:
        keys, jumps = tuple(_long(units, table + 2) + case for case in range(count)), table + 4
    else:
        keys, jumps = tuple(_long(units, table + 2 + 2 * case) for case in range(count)), table + 2 + 2 * count
    targets = tuple(at + _long(units, jumps + 2 * case) for case in range(count))
    return Instruction(at, Op.SWITCH, -1, (high,), keys, targets)


def _computation(units: _Units, at: int, opcode: int, high: int) -> Instruction:
    a, b = high & 0xF, high >> 4
    if opcode in (0x20, 0x21, 0x23) or 0x7B <= opcode <= 0x8F or 0xD0 <= opcode <= 0xD7:
        return Instruction(at, Op.OTHER, a, (b,))
    if 0xB0 <= opcode <= 0xCF:
        return Instruction(at, Op.OTHER, a, (a, b))
    if 0x2D <= opcode <= 0x31 or 0x44 <= opcode <= 0x4A or 0x90 <= opcode <= 0xAF:
        return Instruction(at, Op.OTHER, high, (units[at + 1] & 0xFF, units[at + 1] >> 8))
    if 0xD8 <= opcode <= 0xE2:
        return Instruction(at, Op.OTHER, high, (units[at + 1] & 0xFF,))
    return Instruction(at, Op.OTHER, high if opcode in (0x0D, 0xFE, 0xFF) else -1)


def _catches(dex: Dex, offset: int, tries: int) -> tuple[Catch, ...]:
    """A `finally` is left out: it throws again, so it catches nothing, and its code also stands on the normal path."""
    found = []
    for start, length, handlers in struct.iter_unpack("<IHH", dex.data[offset : offset + 8 * tries]):
        cursor = Cursor(dex.data, offset + 8 * tries + handlers)
        for _ in range(abs(cursor.signed())):
            found.append(Catch(start, start + length, dex.type(cursor.unsigned()), cursor.unsigned()))
    return tuple(found)


def _signed(value: int, bits: int) -> int:
    return value - (1 << bits) if value >> (bits - 1) else value


def _long(units: _Units, at: int) -> int:
    return _signed(units[at] | units[at + 1] << 16, 32)
