"""What can be seen of the GPU's role without a GPU."""

from pathlib import Path

import pytest

from grader.compiler import nvrtc
from grader.device import SIMULATED
from grader.errors import JudgeError
from grader.gpu import instruments
from grader.gpu.dispatcher import Dispatcher
from grader.gpu.messages import SelfTest, Setup


@pytest.mark.parametrize("arch", [75, 90])
def test_the_instruments_compile(arch):
    source = Path(instruments.__file__).with_suffix(".cu").read_text()
    output = nvrtc.run("instruments.cu", source, [f"-arch=sm_{arch}"])
    assert (output.succeeded, output.log) == (True, "")


def test_a_child_that_finds_no_gpu_is_our_failure_and_frees_the_turn(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    dispatcher = Dispatcher("grader.gpu.job", "test")
    try:
        for _ in range(2):
            with pytest.raises(JudgeError, match="CUDA failed: cudaError"):
                dispatcher.run(SelfTest(setup=Setup(device=SIMULATED)), Setup, 60, None)
    finally:
        dispatcher.close()
