"""Logic and shifts: and, or, xor, not, shl and shr."""

from grader.engine.decoding import Statement, decodes
from grader.engine.lanes import extend, lanewise
from grader.engine.native.intrinsics import shift_right_unsigned
from grader.engine.scalar_types import BITS, INTEGER
from grader.engine.state import Op


@lanewise
def bitwise_and(op: Op, a: int, b: int) -> int:
    return a & b


@lanewise
def bitwise_or(op: Op, a: int, b: int) -> int:
    return a | b


@lanewise
def bitwise_xor(op: Op, a: int, b: int) -> int:
    return a ^ b


@lanewise
def shift_left(op: Op, value: int, count: int) -> int:
    return value << (count & 63) if count & 0xFFFFFFFF < 64 else 0


@lanewise
def shift_right(op: Op, value: int, count: int) -> int:
    fill = -1 if value & op.sign else 0
    shifted = shift_right_unsigned(extend(op, value) ^ fill, count & 63)
    return (shifted if count & 0xFFFFFFFF < 64 else 0) ^ fill


CONNECTIVES = {"and": bitwise_and, "or": bitwise_or, "xor": bitwise_xor}


@decodes(*CONNECTIVES)
def _and(statement: Statement) -> None:
    statement.require("pred", *BITS)
    statement.emit(CONNECTIVES[statement.instruction.opcode], statement.destination(), *statement.sources(2))


@decodes("not")
def _not(statement: Statement) -> None:
    statement.require("pred", *BITS)
    statement.emit(bitwise_xor, statement.destination(), *statement.sources(1), statement.constant(-1))


@decodes("shl")
def _shl(statement: Statement) -> None:
    statement.require(*BITS)
    statement.emit(shift_left, statement.destination(), *statement.sources(2))


@decodes("shr")
def _shr(statement: Statement) -> None:
    type = statement.type(*BITS, *INTEGER)
    statement.emit(shift_right, statement.destination(), *statement.sources(2), type=type)
