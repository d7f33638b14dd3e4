"""How much of the GPU a launch occupies."""

import math

from grader.cost.model import KernelLoad
from grader.cost.projection import Projection
from grader.device import WARP_SIZE, Device
from grader.operations import Launch
from grader.report.cost import Occupancy
from grader.simulator.occupancy import block_limits

_BUSY_WARPS = 16  # four for each scheduler


def occupancy(whole: Projection, launch: Launch) -> Occupancy:
    threads = math.prod(launch.block)
    resources = whole.counted.simulator.resources(launch.kernel)
    limits = block_limits(whole.gpu, resources, threads, launch.dynamic_shared)
    limiter = min(limits, key=limits.__getitem__)
    warps = limits[limiter] * -(-threads // WARP_SIZE)
    fraction = warps * WARP_SIZE / whole.gpu.threads_per_sm
    return Occupancy(blocks_per_sm=limits[limiter], fraction=round(fraction, 3), limiter=limiter)


def fills_gpu(gpu: Device, blocks: int, load: KernelLoad) -> bool:
    """Whether every multiprocessor gets all the blocks that it can hold, or enough to keep it busy."""
    enough = min(load.blocks_per_sm, -(-_BUSY_WARPS // load.warps_per_block))
    return blocks >= 0.9 * gpu.multiprocessors * enough
