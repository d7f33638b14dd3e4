"""A short campaign, and proof that the fences would stop an engine that strayed."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from grader.engine.native.families import build_missing

# The array's mapping claims more room than it has, as a faulty bounds check would.
STRAYING = """
import struct, sys
from tests.fuzz import campaign as c

fences = c.Fences()
fences.install()
code = ".entry k(.param .u64 p) { .reg .b64 a; ld.param.u64 a, [p]; %s; }" % sys.argv[1]
simulator = c.Simulator(c.Executable(c.parse(code)), c.Printout(), 100)
address = simulator.allocate(64, "data").address + 8
mapping = simulator.memory.mappings[len(simulator.memory.regions) - 1]
mapping.data, mapping.size = mapping.data - 8, 80
simulator.issue(c.Launch("k", (1, 1, 1), (1, 1, 1), 0, struct.pack("<Q", address)))
fences.check()
"""


def python(*arguments):
    build_missing()
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=Path(__file__).parents[2],
        env={**os.environ, "PYTHONMALLOC": "debug"},
        capture_output=True,
        text=True,
        timeout=600,
    )


def test_no_input_crashes_hangs_or_strays():
    run = python("-m", "tests.fuzz.campaign", "0", "600")
    assert run.returncode == 0, run.stdout[-4000:] + run.stderr[-2000:]
    endings = json.loads(run.stdout)
    assert min(endings[each] for each in ("finished", "memory_error", "unreadable", "time_limit")) > 0
    assert endings["finished"] + endings["memory_error"] > 200  # most get past the parser and the decoder


@pytest.mark.parametrize(
    ("access", "status", "complaint"),
    [
        ("st.global.u32 [a+60], 1", 0, ""),
        ("ld.global.u32 a, [a+64]", -signal.SIGSEGV, ""),
        ("st.global.u32 [a+-4], 1", 1, "wrote outside an array"),
    ],
)
def test_the_fences_catch_a_stray_access(access, status, complaint):
    run = python("-c", STRAYING, access)
    assert run.returncode == status, run.stderr
    assert complaint in run.stderr
