"""Integer arithmetic."""

from grader.engine.decoding import Statement, decodes
from grader.engine.lanes import lanewise
from grader.engine.native.intrinsics import wrapping_add
from grader.engine.scalar_types import INTEGER
from grader.engine.state import Op


@lanewise
def add(op: Op, a: int, b: int) -> int:
    return wrapping_add(a, b)


@decodes("add", having=INTEGER)
def _add(statement: Statement) -> None:
    type = statement.type(*INTEGER)
    statement.emit(add, statement.destination(), *statement.sources(2), type=type)
