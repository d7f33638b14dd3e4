"""The cache of compiled handlers: one object file for each module that defines some.

This module imports no Numba, so a server can have the cache filled without loading the engine.
"""

import fcntl
import hashlib
import os
import re
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from importlib.metadata import version
from pathlib import Path

from grader.cache import cache_dir
from grader.errors import JudgeError

_ROOT = Path(__file__).parents[3]
_MOST_WORKERS = 8
_ENGINE_IMPORT = re.compile(r"^from (grader\.engine[\w.]*) import", re.MULTILINE)
_DEFINES_HANDLERS = re.compile(r"^@(?:handler|lanewise)|^\w+ = (?:handler|lanewise)", re.MULTILINE)


@cache
def families() -> list[str]:
    """Largest first, so that parallel builds end together."""
    paths = sorted((_ROOT / "grader" / "engine").rglob("*.py"), key=lambda path: -path.stat().st_size)
    modules = (".".join(path.relative_to(_ROOT).with_suffix("").parts) for path in paths)
    return [module for module in modules if _DEFINES_HANDLERS.search(_source(module))]


@cache
def object_path(family: str) -> Path:
    """Named after all that its machine code depends on, so that it can never be stale."""
    digest = hashlib.sha256(_toolchain().encode())
    for module in sorted(_imported(family) | {"grader.engine.native.build"}):
        digest.update(_source(module).encode())
    return cache_dir("engine") / f"{family.rpartition('.')[2]}-{digest.hexdigest()[:20]}.o"


def build_missing(on_progress: Callable[[int, int], None] = lambda done, total: None) -> None:
    if all(object_path(family).exists() for family in families()):
        return
    with (cache_dir("engine") / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        missing = [family for family in families() if not object_path(family).exists()]
        workers = min(len(missing), len(os.sched_getaffinity(0)), _MOST_WORKERS)
        with ThreadPoolExecutor(_MOST_WORKERS) as pool:
            builds = [pool.submit(_build, missing[first::workers]) for first in range(workers)]
            reported = None
            while wait(builds, timeout=0.2).not_done:
                done = sum(object_path(family).exists() for family in missing)
                if done != reported:
                    on_progress(reported := done, len(missing))
            for build in builds:
                build.result()


def _build(share: list[str]) -> None:
    """Several to a process, because Numba takes seconds to get going."""
    targets = [f"{family}={object_path(family)}" for family in share]
    command = [sys.executable, "-m", "grader.engine.native.build", *targets]
    result = subprocess.run(command, cwd=_ROOT, capture_output=True, text=True, check=False)
    if result.returncode:
        raise JudgeError(f"The simulator could not be compiled:\n{result.stderr[-3000:]}")


@cache
def _source(module: str) -> str:
    path = _ROOT.joinpath(*module.split("."))
    return (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_text("utf-8")


def _imported(module: str) -> set[str]:
    found, pending = {module}, [module]
    while pending:
        fresh = set(_ENGINE_IMPORT.findall(_source(pending.pop()))) - found
        found |= fresh
        pending += fresh
    return found


@cache
def _toolchain() -> str:
    """The code is tuned to this processor, and a home folder may be shared between machines."""
    first_processor = Path("/proc/cpuinfo").read_text().partition("\n\n")[0]
    features = re.findall(r"^(?:flags|Features)\b.*", first_processor, re.MULTILINE)
    return f"{version('numba')} {version('llvmlite')} {features}"
