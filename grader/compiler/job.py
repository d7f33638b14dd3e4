"""The compiler's role in a warm parent."""

import os
import time
from pathlib import Path

from grader.compiler import nvrtc
from grader.compiler.build import build, compile_source, front_of
from grader.compiler.messages import FOLDER_VARIABLE, Compile, Job, Precompile, Reply
from grader.compiler.toolkit import find_toolkit
from grader.compiler.unit import Front
from grader.isolation import Emit, Policy
from grader.limits import COMPILE_MEMORY_BYTES
from grader.report import Progress

_FIRST_WITH_PCH = (12, 8)


def warm(emit: Emit) -> None:
    """A first compilation loads NVRTC's built-ins and ptxas, which a confined child could not open."""
    emit(Progress(stage="warm_up", message="Loading the CUDA compiler"))
    compile_source("__global__ void kernel() {}")


def policy() -> Policy:
    """`#include` reads any file that the process can, so a child can read headers and nothing else."""
    readable = [*find_toolkit().include_folders, Path(os.environ[FOLDER_VARIABLE])]
    return Policy(readable=readable, memory_bytes=COMPILE_MEMORY_BYTES)


def handle(job: Job, emit: Emit) -> Reply:
    if isinstance(job.task, Compile):
        return _compile(job.task)
    _precompile(job.task, emit)
    return Reply()


def _compile(task: Compile) -> Reply:
    front = front_of(task.request)
    path = _precompiled(front)
    if path.exists():
        return Reply(compiled=build(task.request, path))
    if task.may_ask and front.bundles and nvrtc.version() >= _FIRST_WITH_PCH:
        return Reply(wanted=Precompile(bundles=front.bundles, arch=front.arch))
    return Reply(compiled=build(task.request))


def _precompile(task: Precompile, emit: Emit) -> None:
    """Build the file in this child's own folder, and stay until the client has taken it from there."""
    front = Front(task.bundles, task.arch)
    final = _precompiled(front)
    if final.exists():
        return
    path = Path.cwd() / final.name
    front.precompile(path)
    if path.exists():
        emit(Progress(stage="compile", message=str(path)))
    while path.exists():
        time.sleep(0.005)


def _precompiled(front: Front) -> Path:
    """The file holds addresses inside NVRTC, so it fits only the children of the parent that it was made under."""
    name = "-".join((*front.bundles, str(front.arch)))
    return Path(os.environ[FOLDER_VARIABLE], f"{name}.{os.getppid()}.pch")
