"""How many blocks of a kernel fit on a multiprocessor."""

from grader.device import REGISTERS_PER_SM, WARP_SIZE, Device
from grader.operations import KernelResources
from grader.ptx.syntax import align_up
from grader.report.cost import Limiter

_REGISTER_UNIT = 256  # a warp's registers are given out in these
_SHARED_UNIT = 128
_SCHEDULERS = 4  # each has a quarter of the register file
_RESERVED_SHARED = 1024  # for each block, from sm_80 on


def warps_that_fit(registers: int) -> int:
    """On a multiprocessor, and so at most in a block, where each thread needs that many registers."""
    warp_registers = align_up(max(1, registers) * WARP_SIZE, _REGISTER_UNIT)
    return REGISTERS_PER_SM // _SCHEDULERS // warp_registers * _SCHEDULERS


def block_limits(
    device: Device, kernel: KernelResources, threads: int, dynamic_shared: int
) -> dict[Limiter, int]:
    """The blocks that each of a multiprocessor's resources has room for."""
    warps = -(-threads // WARP_SIZE)
    reserved = _RESERVED_SHARED if device.arch >= 80 else 0
    shared = align_up(kernel.static_shared + dynamic_shared + reserved, _SHARED_UNIT)
    return {
        "threads": device.threads_per_sm // WARP_SIZE // warps,
        "blocks": device.blocks_per_sm,
        "registers": warps_that_fit(kernel.registers) // warps,
        "shared_memory": device.shared_per_sm // max(1, shared),
    }


def blocks_per_sm(device: Device, kernel: KernelResources, threads: int, dynamic_shared: int) -> int:
    if not 0 < threads <= kernel.max_threads:
        return 0
    return min(block_limits(device, kernel, threads, dynamic_shared).values())
