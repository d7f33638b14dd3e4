"""What a GPU measured."""

from grader.report.base import Model


class TimedCase(Model):
    name: str
    sizes: dict[str, int]
    time_us: float
    reference_us: float
    spread: float  # of the submission's runs: interquartile range over the median
    runs: int


class Timing(Model):
    speed: float
    cases: list[TimedCase]
    reference: str  # the rung that set the reference times
    complete: bool = True  # False where it was too slow for the larger sizes
    disturbed: bool = False  # another process used the GPU meanwhile
