"""A child's CUDA context, and all that can be set up in it before a job arrives."""

import ctypes

from grader.device import Device
from grader.gpu.console import Console
from grader.gpu.cuda import CUDA_ERRORS, cupy, runtime
from grader.gpu.instruments import Instruments
from grader.gpu.memory import Memory

SETTLE_SECONDS = 0.1


class Session:
    """Everything runs on one stream, the oracle's array expressions included."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self.output = Console(1)
        self.errors = Console(2)
        self.stream = cupy.cuda.Stream(non_blocking=True)
        self.stream.use()
        self.memory = Memory(self.stream)
        self.instruments = Instruments(device, self.stream)

    def is_healthy(self) -> bool:
        """False after a kernel's fault, and while one that was given up on is still running."""
        try:
            return self.instruments.wait(SETTLE_SECONDS)
        except CUDA_ERRORS:
            return False

    def download(self, address: int, size: int) -> bytes:
        data = ctypes.create_string_buffer(size)
        runtime.memcpyAsync(
            ctypes.addressof(data), address, size, runtime.memcpyDeviceToHost, self.stream.ptr
        )
        self.stream.synchronize()
        return data.raw
