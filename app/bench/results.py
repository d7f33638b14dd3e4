"""What the benchmark measured. `--json` prints this value."""

from grader.gpu.messages import RungTime
from grader.report import Model


class BenchError(Exception):
    """A figure could not be measured. The message says why."""


class Hardware(Model):
    processor: str
    cores: int  # that this process may use
    gpu: str | None = None
    driver: str | None = None


class Latency(Model):
    """From posting a submission to reading its verdict."""

    median_s: float  # over the problems
    problems_s: dict[str, float]  # each a median of its own


class GpuLatency(Model):
    back_to_back: Latency
    after_a_pause: Latency
    own_speeds: dict[str, list[float]]  # what each reference scored against itself
    disturbed: int  # how many of those timings


class Repeatability(Model):
    problem: str
    rung: str
    speeds: list[float]
    range: float  # highest less lowest, over the median
    disturbed: int


class Compared(Model):
    case: str
    reference_us: float
    baseline_us: float
    bytes: int
    flops: int


class Comparison(Model):
    problem: str
    reference: str
    baseline: str
    cases: list[Compared] = []
    ratio: float | None = None  # the baseline's time over the reference's, as a geometric mean
    skipped: str | None = None  # why there is no ratio


class SimulatorLatency(Model):
    run: Latency
    submit: Latency
    thread_instructions_per_s: float  # over the whole of Submit, compiling and checking included


class Results(Model):
    """A part that was not asked for is null."""

    hardware: Hardware
    latency: GpuLatency | SimulatorLatency | None = None
    repeatability: Repeatability | None = None
    rungs: dict[str, list[RungTime]] | None = None
    baselines: list[Comparison] | None = None
    peak_memory_bytes: int | None = None
