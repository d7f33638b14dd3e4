"""The role whose children audit a problem's oracle and sequential code."""

from grader.compiler.build import compile_source
from grader.compiler.toolkit import find_toolkit
from grader.engine.native.library import load
from grader.isolation import Emit, Policy, python_installation
from grader.problem.audit import audit
from grader.problem.faults import Faults
from grader.problem.problem import Problem


def warm(emit: Emit) -> None:
    load()
    compile_source("void solve() {}", language="c")


def policy() -> Policy:
    return Policy(readable=[*python_installation(), *find_toolkit().include_folders])


def handle(problem: Problem, emit: Emit) -> Faults:
    return Faults(faults=audit(problem))
