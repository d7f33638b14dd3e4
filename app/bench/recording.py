"""Writing what a GPU measured into the source tree, for machines that have none."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from app.bench.results import BenchError
from grader import recorded
from grader.gpu.messages import RungTimes
from grader.problem import Problem
from grader.recorded import RecordedProblem, RecordedRung, Recording, source_hash
from grader.report import Model
from grader.report.timing import Ceilings

FOLDER = Path(__file__).with_name("recorded")


def save(path: Path, value: Model) -> None:
    try:
        path.parent.mkdir(exist_ok=True)
        path.write_text(value.model_dump_json(indent=1, exclude_defaults=True) + "\n", encoding="utf-8")
    except OSError as error:
        raise BenchError(f"Cannot write {path}: {error.strerror}. Record from a checkout.") from error


def save_rungs(
    driver: str, ceilings: Ceilings, problems: Sequence[Problem], times: Mapping[str, RungTimes]
) -> None:
    if disturbed := [slug for slug, each in times.items() if each.disturbed]:
        raise BenchError(
            f"Another process used the GPU while {disturbed[0]} was timed. Nothing was recorded."
        )
    recording = Recording(
        driver=driver,
        ceilings=ceilings,
        problems={problem.slug: _problem(problem, times[problem.slug]) for problem in problems},
    )
    save(recorded.FILE, recording)


def _problem(problem: Problem, times: RungTimes) -> RecordedProblem:
    rungs = {
        rung.name: RecordedRung(
            source_hash=source_hash(rung.source),
            times_us={case: round(time_us, 2) for case, time_us in timed.times_us.items()},
        )
        for rung, timed in zip(problem.ladder, times.rungs, strict=True)
    }
    return RecordedProblem(cases=times.workloads, rungs=rungs)
