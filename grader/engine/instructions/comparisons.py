"""Comparing and selecting: setp, set, selp, slct, cnot and testp."""

from collections.abc import Callable

from grader.engine.decoding import Statement, Unsupported, decodes
from grader.engine.instructions.composing import deliver
from grader.engine.instructions.floating import Floats, magnitude
from grader.engine.instructions.integer import rank
from grader.engine.instructions.logic import CONNECTIVES, bitwise_and, bitwise_or
from grader.engine.instructions.move import move
from grader.engine.instructions.pairs import join, split
from grader.engine.lanes import lanewise
from grader.engine.numerics.formats import FORMATS
from grader.engine.operand_steps import invert
from grader.engine.register_file import Row
from grader.engine.scalar_types import BITS, FLOAT, HALF, INTEGER, TYPES
from grader.engine.state import Op

_COMPARABLE = (*BITS, *INTEGER, *FLOAT, *HALF)

# A comparison is the set of outcomes for which it holds.
_LESS, _EQUAL, _GREATER, _UNORDERED = 1, 2, 4, 8
_ORDERED = {
    "eq": _EQUAL,
    "ne": _LESS | _GREATER,
    "lt": _LESS,
    "le": _LESS | _EQUAL,
    "gt": _GREATER,
    "ge": _GREATER | _EQUAL,
}
_COMPARISONS = {
    **_ORDERED,
    **{f"{name}u": outcomes | _UNORDERED for name, outcomes in _ORDERED.items()},
    **{alias: _ORDERED[name] for alias, name in {"lo": "lt", "ls": "le", "hi": "gt", "hs": "ge"}.items()},
    "num": _LESS | _EQUAL | _GREATER,
    "nan": _UNORDERED,
}


@lanewise
def compare_integers(op: Op, a: int, b: int) -> int:
    x, y, outcomes = rank(op, a), rank(op, b), op.mode
    return outcomes if x < y else outcomes >> 1 if x == y else outcomes >> 2


@lanewise
def compare_floats(op: Op, a: int, b: int) -> int:
    a_size, b_size, outcomes = magnitude(op, a), magnitude(op, b), op.mode
    x, y = -a_size if a & op.sign else a_size, -b_size if b & op.sign else b_size
    ordered = outcomes if x < y else outcomes >> 1 if x == y else outcomes >> 2
    return outcomes >> 3 if (a_size > op.offset) | (b_size > op.offset) else ordered


@lanewise
def select(op: Op, a: int, b: int, predicate: int) -> int:
    return a if predicate & 1 else b


def _comparer(statement: Statement, type_name: str, comparison: str) -> Callable[[Row, Row], Row]:
    mode = _COMPARISONS[comparison]
    if type_name not in (*FLOAT, *HALF):
        return lambda a, b: statement.compute(compare_integers, a, b, type=TYPES[type_name], mode=mode)
    floats = Floats(statement, FORMATS[type_name.removesuffix("x2")], bool(statement.take("ftz")))
    return lambda a, b: floats.compute(compare_floats, floats.flushed(a), floats.flushed(b), mode=mode)


def _outcomes(statement: Statement, type_name: str, *, with_opposite: bool = False) -> list[Row]:
    """One predicate, or two: for the values of a pair, or for the comparison and its opposite."""
    compare = _comparer(statement, type_name, statement.require(*_COMPARISONS))
    connective = statement.take(*CONNECTIVES)
    a, b, *other = statement.sources(3 if connective else 2, TYPES[type_name])
    if type_name.endswith("x2"):
        outcomes = list(map(compare, split(statement, a), split(statement, b)))
    else:
        outcomes = [compare(a, b)]
        if with_opposite:
            outcomes.append(statement.compute(invert, outcomes[0]))
    if connective:
        return [statement.compute(CONNECTIVES[connective], outcome, *other) for outcome in outcomes]
    return outcomes


@decodes("setp")
def _setp(statement: Statement) -> None:
    results = statement.items(0)
    outcomes = _outcomes(statement, statement.require(*_COMPARABLE), with_opposite=len(results) == 2)
    if len(results) != len(outcomes):
        raise Unsupported
    if len(results) == 1:
        deliver(statement, outcomes[0])
        return
    # Each step tests the guard anew, so a result that is the guard is written last.
    guard = statement.instruction.guard
    guard_row = guard and statement.scope.registers.register(statement.scope.function.name, guard.name)
    moves = zip(map(statement.destination, results), outcomes, strict=True)
    for rows in sorted(moves, key=lambda rows: rows[0] == guard_row):
        statement.emit(move, *rows)


@decodes("set")
def _set(statement: Statement) -> None:
    target, source = statement.require(*_COMPARABLE), statement.require(*_COMPARABLE)
    format = FORMATS.get(target.removesuffix("x2"))
    true, false = statement.constant(format.one if format else -1), statement.constant(0)
    results = [statement.compute(select, true, false, outcome) for outcome in _outcomes(statement, source)]
    deliver(statement, join(statement, results[0], results[1]) if results[1:] else results[0])


@decodes("selp")
def _selp(statement: Statement) -> None:
    type = statement.type(*BITS, *INTEGER, *FLOAT)
    statement.emit(select, statement.destination(), *statement.sources(3, type))


@decodes("slct")
def _slct(statement: Statement) -> None:
    type, tested = statement.type(*BITS, *INTEGER, *FLOAT), statement.type("s32", "f32")
    chosen = _comparer(statement, tested.name, "ge")(statement.source(3, tested), statement.constant(0))
    a, b = statement.source(1, type), statement.source(2, type)
    statement.emit(select, statement.destination(), a, b, chosen)


@decodes("cnot")
def _cnot(statement: Statement) -> None:
    zero, (value,) = statement.constant(0), statement.sources(1)
    is_zero = _comparer(statement, statement.require(*BITS), "eq")(value, zero)
    statement.emit(select, statement.destination(), statement.constant(1), zero, is_zero)


@decodes("testp")
def _testp(statement: Statement) -> None:
    type = statement.type(*FLOAT)
    floats = Floats(statement, FORMATS[type.name])
    size = floats.absolute(*statement.sources(1, type))
    infinity, least_normal = floats.format.infinity, 1 << floats.format.fraction

    def test(comparison: str, bound: int) -> Row:
        return floats.compute(compare_floats, size, statement.constant(bound), mode=_COMPARISONS[comparison])

    simple = {"finite": "lt", "infinite": "eq", "number": "num", "notanumber": "nan"}
    kind = statement.require(*simple, "normal", "subnormal")
    if kind in simple:
        result = test(simple[kind], infinity)
    elif kind == "subnormal":
        result = statement.compute(bitwise_and, test("gt", 0), test("lt", least_normal))
    else:  # PTX counts zero as normal
        result = statement.compute(bitwise_and, test("ge", least_normal), test("lt", infinity))
        result = statement.compute(bitwise_or, result, test("eq", 0))
    deliver(statement, result)
