"""Bit manipulation: popc, clz, bfind, brev, bfe, bfi, prmt, lop3, shf, fns, bmsk and szext."""

from enum import IntEnum, auto

from grader.engine.decoding import Statement, decodes
from grader.engine.instructions.composing import lanewise_scalar
from grader.engine.lanes import extend
from grader.engine.native.intrinsics import count_ones, shift_right_unsigned
from grader.engine.native.jit import native
from grader.engine.numerics.host_math import leading_zeros, reverse_bits
from grader.engine.state import Op

_WORD = 0xFFFFFFFF
_NOT_FOUND = -1
# Each special mode of `prmt` stands for four ordinary selectors, of which the operand picks one.
_SELECTORS = {
    "f4e": 0x6543_5432_4321_3210,
    "b4e": 0x0123_7012_6701_5670,
    "rc8": 0x3333_2222_1111_0000,
    "ecl": 0x3333_3222_3211_3210,
    "ecr": 0x3210_2210_1110_0000,
    "rc16": 0x3232_1010_3232_1010,
}


class _Mode(IntEnum):
    POPC = auto()
    CLZ = auto()
    BFIND = auto()
    BREV = auto()
    BFE = auto()
    BFI = auto()
    PRMT = auto()
    LOP3 = auto()
    SHF = auto()
    FNS = auto()
    BMSK = auto()
    SZEXT = auto()


@native
def _low_bits(count: int) -> int:
    return ~(-1 << count) if count < 64 else -1


@native
def _extract(op: Op, value: int, start: int, length: int) -> int:
    value = extend(op, value)
    if length == 0:
        return 0
    if op.sign:
        spare = max(64 - length, 0)
        return value >> min(start, 63) << spare >> spare
    return shift_right_unsigned(value, start) & _low_bits(length) if start < 64 else 0


@native
def _permute(source: int, selectors: int) -> int:
    result = 0
    for index in range(4):
        selector = selectors >> 4 * index
        byte = source >> 8 * (selector & 7) & 0xFF
        result |= ((byte >> 7) * 0xFF if selector & 8 else byte) << 8 * index
    return result


@native
def _look_up(a: int, b: int, c: int, table: int) -> int:
    result = 0
    for row in range(8):
        result |= (a ^ (row >> 2) - 1) & (b ^ (row >> 1 & 1) - 1) & (c ^ (row & 1) - 1) & -(table >> row & 1)
    return result


@native
def _nth_set_bit(mask: int, position: int, offset: int) -> int:
    if offset == 0:
        return position if position < 32 and mask >> position & 1 else _NOT_FOUND
    remaining = abs(offset)
    while 0 <= position < 32:
        remaining -= mask >> position & 1
        if remaining == 0:
            return position
        position += 1 if offset > 0 else -1
    return _NOT_FOUND


@native
def _amount(op: Op, value: int) -> int:
    """`count` is set by `.clamp`."""
    return min(value & _WORD, 32) if op.count else value & 31


@lanewise_scalar
def manipulate(op: Op, a: int, b: int, c: int, d: int) -> int:
    """`offset` holds the variant: `.shiftamt`, a funnel shift to the left, or `prmt`'s selectors."""
    mode = op.mode
    if mode == _Mode.POPC:
        return count_ones(a & op.mask)
    if mode == _Mode.CLZ:
        return leading_zeros(a & op.mask) - (64 - op.bits)
    if mode == _Mode.BFIND:
        position = 63 - leading_zeros((~a if a & op.sign else a) & op.mask)
        return op.bits - 1 - position if op.offset and position >= 0 else position
    if mode == _Mode.BREV:
        return reverse_bits(a) >> (64 - op.bits)
    if mode == _Mode.BFE:
        return _extract(op, a, b & 0xFF, c & 0xFF)
    if mode == _Mode.BFI:
        start = c & 0xFF
        return b ^ (b ^ a << start) & _low_bits(d & 0xFF) << start if start < 64 else b
    if mode == _Mode.PRMT:
        return _permute(a & _WORD | b << 32, op.offset >> 16 * (c & 3) if op.offset else c)
    if mode == _Mode.LOP3:
        return _look_up(a, b, c, d)
    if mode == _Mode.SHF:
        return (a & _WORD | b << 32) >> (32 - _amount(op, c) if op.offset else _amount(op, c))
    if mode == _Mode.FNS:
        return _nth_set_bit(a, b & _WORD, c << 32 >> 32)
    if mode == _Mode.BMSK:
        return _low_bits(_amount(op, b)) << _amount(op, a)
    return _extract(op, a, 0, _amount(op, b))


def _emit(statement: Statement, sources: int, types: tuple[str, ...], **fields: int) -> None:
    rows = statement.destination(), *statement.sources(sources)
    mode = _Mode[statement.instruction.opcode.upper()]
    statement.emit(
        manipulate, *rows, type=statement.type(*types), finish=None, target=None, mode=mode, **fields
    )


def _clamps(statement: Statement) -> bool:
    return statement.require("clamp", "wrap") == "clamp"


@decodes("popc", "clz", "brev")
def _popc(statement: Statement) -> None:
    _emit(statement, 1, ("b32", "b64"))


@decodes("bfind")
def _bfind(statement: Statement) -> None:
    _emit(statement, 1, ("u32", "u64", "s32", "s64"), offset=bool(statement.take("shiftamt")))


@decodes("bfe")
def _bfe(statement: Statement) -> None:
    _emit(statement, 3, ("u32", "u64", "s32", "s64"))


@decodes("bfi")
def _bfi(statement: Statement) -> None:
    _emit(statement, 4, ("b32", "b64"))


@decodes("prmt")
def _prmt(statement: Statement) -> None:
    _emit(statement, 3, ("b32",), offset=_SELECTORS.get(statement.take(*_SELECTORS) or "", 0))


@decodes("lop3")
def _lop3(statement: Statement) -> None:
    _emit(statement, 4, ("b32",))


@decodes("shf")
def _shf(statement: Statement) -> None:
    _emit(statement, 3, ("b32",), offset=statement.require("l", "r") == "l", count=_clamps(statement))


@decodes("fns")
def _fns(statement: Statement) -> None:
    _emit(statement, 3, ("b32",))


@decodes("bmsk")
def _bmsk(statement: Statement) -> None:
    _emit(statement, 2, ("b32",), count=_clamps(statement))


@decodes("szext")
def _szext(statement: Statement) -> None:
    _emit(statement, 2, ("u32", "s32"), count=_clamps(statement))
