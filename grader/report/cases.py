"""The cases that were checked, and the one that failed."""

from typing import Literal

from grader.report.base import BackendName, Model


class CaseResult(Model):
    name: str
    sizes: dict[str, int]
    backend: BackendName
    seed: int
    status: Literal["passed", "failed", "unchecked"]


class Excerpt(Model):
    """A run of an array's elements. Values are text, because they may be NaN or never written."""

    name: str
    shape: tuple[int, ...]
    start: int
    values: list[str]


class Counterexample(Model):
    """The smallest failing case, cut down to the elements around the first wrong one."""

    case: str
    seed: int
    scalars: dict[str, int | float]
    inputs: list[Excerpt]
    expected: Excerpt
    actual: Excerpt
    wrong: list[int]  # flat indices of the wrong elements inside the excerpt
    wrong_count: int
