"""Floating-point division and functions: div, rcp, sqrt, rsqrt, ex2, lg2, sin, cos and tanh.

An `.approx` form gives the correctly rounded result, which is within the error that PTX allows it.
"""

from enum import IntEnum, auto

from grader.engine.decoding import Statement, decodes
from grader.engine.instructions.composing import deliver, lanewise_scalar
from grader.engine.instructions.conversions import from_double, into_double
from grader.engine.instructions.floating import ROUNDINGS, Floats, take_floats, take_rounding
from grader.engine.instructions.logic import bitwise_and
from grader.engine.instructions.pairs import elementwise
from grader.engine.native.jit import native
from grader.engine.numerics.formats import DOUBLE, SINGLE_NAN, Rounding
from grader.engine.numerics.host_math import (
    as_double,
    as_single,
    cos,
    double_bits,
    exp2,
    log2,
    sin,
    single_bits,
    sqrt,
    tanh,
    to_double,
)
from grader.engine.register_file import Row
from grader.engine.scalar_types import FLOAT, HALF, TYPES
from grader.engine.state import Op

_LARGEST_FAST_DIVISOR = 2.0**126  # beyond it, the reciprocal that `div.approx` multiplies by is flushed
_UPPER_WORD = -1 << 32


class _Function(IntEnum):
    DIV = auto()
    FAST_DIV = auto()
    RCP = auto()
    SQRT = auto()
    RSQRT = auto()
    EX2 = auto()
    LG2 = auto()
    SIN = auto()
    COS = auto()
    TANH = auto()


@native
def _apply(function: int, x: float, y: float) -> float:
    if function == _Function.DIV:
        return x / y
    if function == _Function.FAST_DIV:
        return x * (0.0 / y) if abs(y) > _LARGEST_FAST_DIVISOR else x / y
    if function == _Function.RCP:
        return 1.0 / x
    if function == _Function.SQRT:
        return sqrt(x)
    if function == _Function.RSQRT:
        return 1.0 / sqrt(x)
    if function == _Function.EX2:
        return exp2(x)
    if function == _Function.LG2:
        return log2(x)
    if function == _Function.SIN:
        return sin(x)
    return cos(x) if function == _Function.COS else tanh(x)


@lanewise_scalar
def evaluate(op: Op, a: int, b: int, _c: int, _d: int) -> int:
    """A double is so much wider than an f32 that rounding a quotient or a root twice does no harm."""
    x, y = as_double(a), as_double(b)
    if op.bits == 32:
        x, y = to_double(as_single(a)), to_double(as_single(b))
    result = _apply(op.mode, x, y)
    if op.bits == 32:
        return single_bits(result) if result == result else SINGLE_NAN
    return double_bits(result)


@decodes("div", having=FLOAT)
def _div(statement: Statement) -> None:
    name, floats = take_floats(statement, *FLOAT)
    mode = _Function.FAST_DIV if statement.take("approx", "full") == "approx" else _Function.DIV
    sources = map(floats.flushed, statement.sources(2, TYPES[name]))
    quotient = floats.compute(evaluate, *sources, mode=mode, rounding=take_rounding(statement))
    deliver(statement, floats.flushed(quotient))


@decodes("rcp", "sqrt", "rsqrt", "ex2", "lg2", "sin", "cos", "tanh")
def _function(statement: Statement) -> None:
    name, floats = take_floats(statement, *FLOAT, *HALF)
    mode = _Function[statement.instruction.opcode.upper()]
    exact = ROUNDINGS if mode in (_Function.RCP, _Function.SQRT) else ()
    accuracy = statement.require("approx", *exact)
    rounding = Rounding.RN if accuracy == "approx" else Rounding[accuracy.upper()]

    def upper_word(value: Row) -> Row:
        return statement.compute(bitwise_and, value, statement.constant(_UPPER_WORD))

    def compute(value: Row) -> Row:
        value = floats.flushed(value)
        if name in HALF:
            wide = Floats(statement, DOUBLE).compute(evaluate, into_double(floats, value), mode=mode)
            result = from_double(floats, wide, rounding)
        elif name == "f64" and floats.ftz:  # the coarse first guess of a Newton iteration
            result = floats.compute(evaluate, upper_word(value), mode=mode)
            result = upper_word(floats.canonical(result))
        else:
            result = floats.compute(evaluate, value, mode=mode, rounding=rounding)
        return floats.flushed(result)

    deliver(statement, elementwise(statement, name, statement.sources(1, TYPES[name]), compute))
