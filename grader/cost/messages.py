"""What a simulator child is asked to count, and its answers."""

from grader.compiler.compiled import KernelResources
from grader.cost.model import Load
from grader.device import Device
from grader.problem import Problem
from grader.report import Cost, Finding, Model


class Analyse(Model):
    problem: Problem
    ptx: str
    entry: str
    assembled: dict[str, KernelResources]
    gpu: Device  # the one that the timed sizes run on


class Analysis(Model):
    cost: Cost | None = None  # None where no case could be counted
    hints: list[Finding] = []
    loads: dict[str, Load] = {}  # by timed case; empty unless all of them were counted


class CountSequential(Model):
    problem: Problem
    sequential_ptx: str
    entry: str


class Figures(Model):
    by_case: dict[str, float]
