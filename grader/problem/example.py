"""A problem's worked example. The oracle works it out, so it cannot drift from what is graded."""

import contextlib
import tempfile
from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from grader.cache import cache_dir
from grader.isolation import ChildFailed, WarmParent
from grader.problem.faults import Fault, FaultyProblem
from grader.problem.problem import Problem
from grader.report import Excerpt, Model

SECONDS = 20


class Example(Model):
    scalars: dict[str, int | float]
    inputs: list[Excerpt]
    outputs: list[Excerpt]


def worked_example(problem: Problem) -> Example:
    return worked_examples([problem])[0]


def worked_examples(problems: Sequence[Problem]) -> list[Example]:
    """From the cache, or else from a confined child each. Raises ProblemError or JudgeError."""
    folder = cache_dir("examples")
    examples = []
    with WarmParent("grader.problem.example_job") as parent:  # it starts only if it is needed
        for problem in problems:
            path = folder / f"{problem.content_hash}.json"
            try:
                example = Example.model_validate_json(path.read_bytes())
            except (OSError, ValidationError):
                example = _work_out(problem, parent)
                _store(example, path)
            examples.append(example)
    return examples


def _work_out(problem: Problem, parent: WarmParent) -> Example:
    parent.start()  # apart, since a parent that cannot start is no fault of the oracle's
    try:
        return parent.run(problem, Example, timeout=SECONDS)
    except ChildFailed as failed:
        fault = Fault(file="oracle.py", message=f"the worked example could not be made. {failed}")
        raise FaultyProblem(problem.slug, [fault]) from failed


def _store(example: Example, path: Path) -> None:
    with contextlib.suppress(OSError):  # on a full disk it is merely worked out again
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as file:
            file.write(example.model_dump_json())
        Path(file.name).replace(path)
