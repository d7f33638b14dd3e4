"""The report: the one value that the page, the command line and the API all show."""

from collections.abc import Callable
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict


def _storable(text: object) -> object:
    """Kernels print NULs and broken UTF-8, which JSON columns refuse."""
    if not isinstance(text, str):
        return text
    return text.encode("utf-8", "replace").decode().replace("\0", "\ufffd")


Text = Annotated[str, BeforeValidator(_storable)]
BackendName = Literal["gpu", "sim"]


class Verdict(StrEnum):
    ACCEPTED = "accepted"
    WRONG_ANSWER = "wrong_answer"
    COMPILE_ERROR = "compile_error"
    LAUNCH_ERROR = "launch_error"
    MEMORY_ERROR = "memory_error"
    TIME_LIMIT = "time_limit"
    NEEDS_GPU = "needs_gpu"
    JUDGE_ERROR = "judge_error"


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    HINT = "hint"


class Kind(StrEnum):
    COMPILE = "compile"
    MISMATCH = "mismatch"
    BAD_LAUNCH = "bad_launch"
    BAD_CALL = "bad_call"
    OUT_OF_BOUNDS = "out_of_bounds"
    MISALIGNED = "misaligned"
    HOST_ACCESS = "host_access"
    HOST_COMPUTE = "host_compute"
    INPUT_MODIFIED = "input_modified"
    UNINITIALIZED = "uninitialized"
    ASSERTION = "assertion"
    FAULT = "fault"
    RACE = "race"
    SHUFFLE_MASK = "shuffle_mask"
    BARRIER = "barrier"
    DEADLOCK = "deadlock"
    LIMIT = "limit"
    UNSUPPORTED = "unsupported"
    UNCHECKED = "unchecked"
    JUDGE = "judge"


class Mode(StrEnum):
    RUN = "run"  # the small cases
    SUBMIT = "submit"  # every case, and the timing where there is a GPU


class Model(BaseModel):
    """Immutable, and free of NaN, so that it survives any JSON store."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class ThreadId(Model):
    block: tuple[int, int, int]
    thread: tuple[int, int, int]


class Touch(Model):
    """One thread's part in a race."""

    thread: ThreadId
    line: int | None
    action: Literal["read", "write", "atomic"]


class Race(Model):
    space: Literal["shared", "global"]
    first: Touch  # in the run where it was seen
    second: Touch


class Witness(Model):
    """A legal run that goes wrong. Grading the same source with the same seed repeats it."""

    case: str
    seed: int
    schedule: str  # how warps took turns
    poison: str  # in hexadecimal, the word that filled whatever nothing had written


class Finding(Model):
    kind: Kind
    severity: Severity = Severity.ERROR
    line: int | None = None
    column: int | None = None
    other_line: int | None = None
    message: Text
    thread: ThreadId | None = None
    array: Text | None = None
    index: int | None = None
    race: Race | None = None
    witness: Witness | None = None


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


class Usage(Model):
    """What one run of `solve` asked for."""

    launches: int = 0
    read_backs: int = 0
    peak_scratch_bytes: int = 0
    host_instructions: int = 0


class Report(Model):
    verdict: Verdict
    backend: BackendName
    device: str
    findings: list[Finding] = []
    timing: Timing | None = None
    mode: Mode = Mode.SUBMIT
    problem: str = ""
    problem_hash: str = ""
    seed: int = 0
    cases: list[CaseResult] = []
    counterexample: Counterexample | None = None
    output: Text = ""  # what printf wrote
    usage: Usage | None = None  # on the largest case that ran
    simulated_instructions: int = 0  # thread-instructions, over all cases
    elapsed_s: float = 0.0


class Outcome(Model):
    """What one backend found. The pipeline folds these into the report."""

    verdict: Verdict
    findings: list[Finding] = []
    cases: list[CaseResult] = []
    counterexample: Counterexample | None = None
    output: Text = ""
    usage: Usage | None = None
    timing: Timing | None = None
    simulated_instructions: int = 0


class Progress(Model):
    """One step of warming up or grading, for whoever is watching."""

    stage: Literal["warm_up", "compile", "check", "time"]
    message: Text
    done: int = 0
    total: int = 0


OnProgress = Callable[[Progress], None]
