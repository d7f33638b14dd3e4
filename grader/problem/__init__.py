"""The problem format (docs/problems.md). Nothing here runs a problem's Python in the caller's process."""

from grader.errors import ProblemError
from grader.problem.folder import builtin_problems, load_problem
from grader.problem.kernels import Rung, WrongKernel
from grader.problem.problem import Problem
from grader.problem.signature import Argument, Role, Signature
from grader.problem.spec import Spec, Tolerance

__all__ = [
    "Argument",
    "Problem",
    "ProblemError",
    "Role",
    "Rung",
    "Signature",
    "Spec",
    "Tolerance",
    "WrongKernel",
    "builtin_problems",
    "load_problem",
]
