"""The program that app.bench.watched starts under a tool."""

import os
from collections.abc import Callable
from pathlib import Path

from app.bench.watched import BATCH_FILE, RUNS_FILE, SEED, Batch, Run, Subject
from grader.checking import Oracle, Trial
from grader.errors import JudgeError, Rejected
from grader.gpu.cuda import runtime
from grader.gpu.job import load, on_the_gpu
from grader.gpu.plain import PlainProgram
from grader.gpu.session import Session
from grader.operations import Launch
from grader.ptx.names import source_name

MOST_LAUNCHES = 200  # of one subject: a broken `solve` may go round for ever
LAUNCH_SECONDS = 5


def main() -> None:
    load()
    batch = Batch.model_validate_json(Path(BATCH_FILE).read_bytes())
    oracles = {slug: Oracle(problem) for slug, problem in batch.problems.items()}
    with on_the_gpu(batch.setup) as session, Path(RUNS_FILE).open("w") as runs:
        for subject in batch.subjects:
            run = _run(session, oracles[subject.problem], subject)
            print(run.model_dump_json(), file=runs, flush=True)
            if not session.is_healthy():
                os._exit(1)


def _run(session: Session, oracle: Oracle, subject: Subject) -> Run:
    known = {case.name: case for case in (*oracle.small_cases, *(small for small, _ in oracle.miniatures()))}
    launches: list[str] = []

    def launcher(launch: Launch, enqueue: Callable[[], None]) -> bool:
        if len(launches) == MOST_LAUNCHES:
            raise JudgeError(f"It was stopped after {MOST_LAUNCHES} launches.")
        launches.append(launch.kernel)
        session.stream.synchronize()
        runtime.profilerStart()
        enqueue()
        if not session.instruments.wait(LAUNCH_SECONDS):
            raise JudgeError(f"{source_name(launch.kernel)} was stopped after {LAUNCH_SECONDS} s.")
        runtime.profilerStop()
        return True

    failure = None
    program = PlainProgram(session, subject.compiled)
    for name in subject.cases:
        try:
            program.run(Trial(oracle, known[name], SEED), launcher)
        except (Rejected, JudgeError) as error:
            failure = failure or str(error)
            if not session.is_healthy():
                break
    return Run(name=subject.name, launches=launches, failure=failure)
