"""What the program under Nsight Compute is asked, and what it answers. Both are files in its folder."""

from grader.compiler.compiled import Compiled
from grader.gpu.messages import Setup
from grader.problem import Problem
from grader.report import Model, Text

REQUEST_FILE = "request.json"
ANSWER_FILE = "answer.json"


class Request(Model):
    setup: Setup
    problem: Problem
    submission: Compiled
    seed: int


class Profiled(Model):
    kernel: Text  # as in PTX
    line: int | None
    grid: tuple[int, int, int]
    block: tuple[int, int, int]
    launches: int  # of this kernel, in all


class Answer(Model):
    failure: Text | None = None
    case: Text = ""
    profiled: list[Profiled] = []  # in the order of launch
    launches: int = 0
