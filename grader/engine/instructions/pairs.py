"""Registers in two parts: the `x2` types, which hold two values, and `b128`, which takes two rows."""

from collections.abc import Callable, Sequence

from grader.engine.decoding import Statement, Unsupported
from grader.engine.instructions.move import pack, unpack
from grader.engine.register_file import Row
from grader.ptx.syntax import Register


def split(statement: Statement, pair: Row, bits: int = 16) -> tuple[Row, Row]:
    """The low and the high value. The pair serves as its low one, since upper bits mean nothing."""
    return pair, statement.compute(unpack, pair, offset=bits)


def join(statement: Statement, low: Row, high: Row, bits: int = 16) -> Row:
    return statement.compute(pack, low, high, bits=bits, mask=(1 << bits) - 1)


def elementwise(
    statement: Statement, type_name: str, sources: Sequence[Row], compute: Callable[..., Row]
) -> Row:
    """`compute(*sources)`, or for an `x2` type the same on each of its values."""
    if not type_name.endswith("x2"):
        return compute(*sources)
    bits = 32 if type_name == "f32x2" else 16
    lows, highs = zip(*(split(statement, source, bits) for source in sources), strict=True)
    return join(statement, compute(*lows), compute(*highs), bits)


def halves(statement: Statement, which: int) -> tuple[Row, Row]:
    """The rows of a 128-bit register, low first."""
    whole, scope = statement.operand(which), statement.scope
    if not isinstance(whole, Register):
        raise Unsupported
    low, high = (
        scope.registers.register(scope.function.name, name) for name in (whole.name, f"{whole.name} high")
    )
    return low, high
