"""What a simulator child is asked to do."""

from grader.device import SIMULATED, Device
from grader.problem import Problem
from grader.report import Model


class Simulate(Model):
    problem: Problem
    ptx: str
    entry: str
    registers: dict[str, int] = {}  # for each kernel, where it was assembled
    device: Device = SIMULATED
    seed: int
    large_cases: bool
