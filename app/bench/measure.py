"""Runs the parts that were asked for, on the backend that there is."""

from collections.abc import Collection, Sequence
from typing import Literal

from app.bench import baselines, served
from app.bench.machine import hardware
from app.bench.parts import GPU_PARTS, SIMULATOR_PARTS, Part
from app.bench.results import BenchError, Results
from app.bench.served import Note
from app.bench.server import serving
from grader.compiler.client import Compiler
from grader.gpu import Gpu, Missing, Unusable, Usable
from grader.gpu.client import CompileRung
from grader.gpu.messages import RungTime
from grader.problem import Problem


def measure(
    backend: Literal["auto", "gpu", "sim"], parts: Collection[Part], problems: Sequence[Problem], note: Note
) -> Results:
    """No `parts` means all that the backend has."""
    with Gpu() as gpu:
        found = Missing() if backend == "sim" else gpu.start(lambda progress: note(progress.message))
        if isinstance(found, Unusable):
            raise BenchError(f"{found.reason} {found.cure} To measure the simulator, pass --backend sim.")
        if isinstance(found, Missing):
            if backend == "gpu":
                raise BenchError("There is no NVIDIA GPU here.")
            return _on_the_simulator(_chosen(parts, SIMULATOR_PARTS, "the simulator"), problems, note)
        parts = _chosen(parts, GPU_PARTS, "a GPU")
        results = _kernels(gpu, found, parts, problems, note)
    if Part.LATENCY not in parts and Part.REPEATABILITY not in parts:
        return results
    note("Starting a server")
    with serving("gpu") as server:
        latency = served.gpu_latency(server, problems, note) if Part.LATENCY in parts else None
        repeatability = served.repeatability(server, problems, note) if Part.REPEATABILITY in parts else None
    return results.model_copy(update={"latency": latency, "repeatability": repeatability})


def _chosen(asked: Collection[Part], offered: Collection[Part], place: str) -> Collection[Part]:
    if missing := [part for part in asked if part not in offered]:
        raise BenchError(f"On {place} there is no part {missing[0]}. The parts are {', '.join(offered)}.")
    return asked or offered


def _on_the_simulator(parts: Collection[Part], problems: Sequence[Problem], note: Note) -> Results:
    note("Starting a server")
    with serving("sim") as server:
        return Results(
            hardware=hardware(None),
            latency=served.simulator_latency(server, problems, note) if Part.LATENCY in parts else None,
            peak_memory_bytes=served.peak_memory_bytes(server, problems, note)
            if Part.MEMORY in parts
            else None,
        )


def _kernels(
    gpu: Gpu, found: Usable, parts: Collection[Part], problems: Sequence[Problem], note: Note
) -> Results:
    with Compiler() as compiler:

        def compiler_for(problem: Problem) -> CompileRung:
            return lambda source: compiler.compile(
                source, problem.signature, found.device.arch, assemble=True
            )

        def rungs_of(problem: Problem) -> list[RungTime]:
            note(f"Timing the rungs of {problem.slug}")
            times = {
                each.name: each
                for each in gpu.time_rungs(problem, compiler_for(problem), drop_slow=False)[1].rungs
            }
            return [times[rung.name] for rung in problem.ladder]

        return Results(
            hardware=hardware(found),
            baselines=baselines.compare(gpu, found, problems, compiler_for, note)
            if Part.BASELINES in parts
            else None,
            rungs={problem.slug: rungs_of(problem) for problem in problems} if Part.RUNGS in parts else None,
        )
