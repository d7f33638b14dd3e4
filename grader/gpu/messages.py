"""What a GPU child is asked, and what it answers."""

from typing import Annotated, Literal

from pydantic import Field, PositiveFloat

from grader.compiler.compiled import Compiled
from grader.device import Device
from grader.gpu.charging import Tariff
from grader.isolation import Blob
from grader.problem import Problem
from grader.report import Mode, Model, Text
from grader.report.timing import Ceilings
from grader.roofline import Workload

SOLVE_STEP = "solve"  # a child that runs out of time in this step has the submission to blame

Kernels = dict[str, Blob]  # compiled by CuPy, under its own cache keys


class Setup(Model):
    """What a child needs to get ready, whatever its job."""

    device: Device
    kernels: Kernels = {}
    ceilings: Ceilings | None = None  # the self-test measures them


class CompiledRung(Model):
    name: str
    compiled: Compiled


class RungTime(Model):
    name: str
    times_us: dict[str, PositiveFloat] = {}  # by timed case
    failure: Text | None = None  # why some cases are missing


class Reference(Model):
    """A problem's fastest rung on one GPU, and all else that is worked out once for the two."""

    rung: CompiledRung
    times_us: dict[str, PositiveFloat]  # by timed case
    ladder: list[RungTime] = []  # from the naive rung up
    tariff: Tariff
    kernels: Kernels


class SelfTest(Model):
    kind: Literal["self_test"] = "self_test"
    setup: Setup


class TimeRungs(Model):
    """Answered with `RungTimes`. Only the problem's own code runs."""

    kind: Literal["time_rungs"] = "time_rungs"
    setup: Setup
    problem: Problem
    rungs: list[CompiledRung]
    hurry: bool  # whether one run is enough for a rung that cannot be the fastest


class RungTimes(Model):
    rungs: list[RungTime]  # it ends early at a rung that left the context unusable
    workloads: list[Workload]
    tariff: Tariff
    kernels: Kernels
    disturbed: bool


class Grade(Model):
    """Answered with an `Outcome`."""

    kind: Literal["grade"] = "grade"
    setup: Setup
    problem: Problem
    submission: Compiled
    reference: Reference | None  # None where nothing is to be timed
    seed: int
    mode: Mode
    only: str | None = None  # the name of one case, to be timed in place of the timed cases


Request = Annotated[SelfTest | TimeRungs | Grade, Field(discriminator="kind")]
