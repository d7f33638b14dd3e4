"""The role of the GPU's warm parent, which loads CuPy but leaves CUDA itself to its children."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.engine.native import library
from grader.errors import JudgeError
from grader.gpu.ceilings import measure_ceilings
from grader.gpu.cuda import CUDA_ERRORS, cupy
from grader.gpu.grading import Grading
from grader.gpu.kernel_cache import KernelCache
from grader.gpu.messages import Grade, Kernels, Request, SelfTest, Setup, TimeRungs
from grader.gpu.ranking import Ranking
from grader.gpu.self_test import self_test
from grader.gpu.session import Session
from grader.isolation import Emit, Policy, python_installation
from grader.limits import GIB
from grader.report import Model

# A wrong answer on a timed case is explained from copies on the host, some in float64.
MEMORY_BYTES = 12 * GIB

# By an oracle, or by CuPy on its behalf. Each child would spend half a second on them.
_IMPORTED_ON_FIRST_USE = ("grader.oracle", "cupyx.scipy.sparse", "cupyx.scipy.special")

_cache = KernelCache()
_session: Session | None = None


def warm(emit: Emit) -> None:
    load()


def load() -> None:
    library.load()
    for module in _IMPORTED_ON_FIRST_USE:
        importlib.import_module(module)
    _cache.install()
    # Both search for files in ways that a confined child cannot.
    cupy.cuda.nvrtc.getVersion()
    cupy._core.core.assemble_cupy_compiler_options(())


def policy() -> Policy:
    options = cupy._core.core.assemble_cupy_compiler_options(())
    headers = [Path(option.removeprefix("-I")) for option in options if option.startswith("-I")]
    return Policy(readable=[*python_installation(), *headers], memory_bytes=MEMORY_BYTES, gpu=True)


@contextmanager
def on_the_gpu(setup: Setup, kernels: Kernels | None = None) -> Iterator[Session]:
    """This child's session. A CUDA error that gets this far was no kernel's fault, so it is ours."""
    global _session
    _cache.kernels.update(setup.kernels | (kernels or {}))
    try:
        _session = _session or Session(setup.device)
        with _session.output, _session.errors:
            yield _session
    except cupy.cuda.memory.OutOfMemoryError as error:
        raise JudgeError("The GPU ran out of memory. See in `nvidia-smi` what else is using it.") from error
    except (*CUDA_ERRORS, cupy.cuda.compiler.CompileException) as error:
        raise JudgeError(f"CUDA failed: {str(error)[:1000]}") from error


def prepare(setup: Setup) -> None:
    with on_the_gpu(setup) as session:
        self_test(session)


def handle(request: Request, emit: Emit) -> Model:
    reference = request.reference if isinstance(request, Grade) else None
    with on_the_gpu(request.setup, reference.kernels if reference else None) as session:
        match request:
            case SelfTest():
                self_test(session)
                return Setup(
                    device=session.device, kernels=_cache.kernels, ceilings=measure_ceilings(session)
                )
            case TimeRungs():
                return Ranking(session, request, emit).times(_cache.kernels)
            case Grade():
                return Grading(session, request, emit).outcome()
