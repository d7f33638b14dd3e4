"""The role of a simulator child."""

from grader.engine.native.library import load
from grader.isolation import Emit, Policy, python_installation
from grader.report import Outcome
from grader.simulator.grading import Grading
from grader.simulator.messages import Simulate


def warm(emit: Emit) -> None:
    load()


def policy() -> Policy:
    return Policy(readable=python_installation())


def handle(request: Simulate, emit: Emit) -> Outcome:
    return Grading(request, emit).outcome()
