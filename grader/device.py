"""What `solve` can learn about the device that its kernels run on."""

from grader.limits import GIB, KIB, MIB
from grader.report import Model

WARP_SIZE = 32
MAX_THREADS_PER_BLOCK = 1024
MAX_BLOCK = (1024, 1024, 64)
MAX_GRID = (2**31 - 1, 65535, 65535)
DEFAULT_SHARED_PER_BLOCK = 48 * KIB
REGISTERS_PER_SM = 65536


class Device(Model):
    name: str
    arch: int  # 90 for sm_90
    multiprocessors: int
    threads_per_sm: int
    blocks_per_sm: int
    shared_per_sm: int
    shared_per_block: int  # the most that a kernel can opt in to
    memory_bytes: int
    l2_bytes: int


# An H100's multiprocessor, but only eight of them, so that a grid sized to the device
# goes round its grid-stride loop on cases small enough to simulate.
SIMULATED = Device(
    name="Warpboard simulator (sm_90)",
    arch=90,
    multiprocessors=8,
    threads_per_sm=2048,
    blocks_per_sm=32,
    shared_per_sm=228 * KIB,
    shared_per_block=227 * KIB,
    memory_bytes=1 * GIB,
    l2_bytes=50 * MIB,
)
