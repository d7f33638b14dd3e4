"""Steps that the decoder puts before an instruction, to bring an operand into a row."""

from grader.engine.lanes import lanewise
from grader.engine.native.intrinsics import wrapping_add
from grader.engine.state import Op


@lanewise
def displace(op: Op, address: int) -> int:
    return wrapping_add(address, op.offset)


@lanewise
def invert(op: Op, predicate: int) -> int:
    return ~predicate
