"""Count the built-in problems' yardsticks again: `python -m grader.cost.record`."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager

from grader.compiler.client import Compiler
from grader.cost import yardsticks
from grader.cost.accountant import Accountant
from grader.problem import builtin_problems
from grader.simulator.client import SimulatorClient


@contextmanager
def standalone() -> Iterator[tuple[Compiler, Accountant]]:
    """For counting without grading."""
    with (
        Compiler() as compiler,
        closing(SimulatorClient()) as simulator,
        closing(Accountant(compiler, simulator)) as accountant,
    ):
        simulator.start(lambda progress: None)
        yield compiler, accountant


def record() -> None:
    records = {}
    with standalone() as (_, accountant):
        for problem in builtin_problems():
            files = [("sequential.c", problem.sequential, accountant.sequential_work)]
            files += [
                (rung.path, rung.source, accountant.rung_times) for rung in problem.ladder if rung.simulator
            ]
            for path, source, count in files:
                figures = count(problem, source).model_dump()
                records[yardsticks.key(problem, source)] = {"file": f"{problem.slug}/{path}", **figures}
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in records.items())
    yardsticks.SHIPPED.write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    record()
