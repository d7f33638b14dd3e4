"""Which of a warp's lanes run next.

The lanes with the lowest program counter go first. Code is laid out so that a join comes after
all that leads to it, so lanes that parted meet again there, as they do on hardware.
"""

from grader.engine.lanes import broadcast
from grader.engine.native.intrinsics import lowest_bit
from grader.engine.native.jit import native
from grader.engine.state import NOWHERE, Warp


@native
def park(warp: Warp, lanes: int, pc: int) -> None:
    """Take lanes out of the running group, to go on from `pc` later."""
    broadcast(warp.lane_pc, lanes, pc)
    warp.active &= ~lanes
    warp.rejoin = min(warp.rejoin, pc)


@native
def suspend(warp: Warp, lanes: int) -> None:
    """Hold lanes just past the instruction that they are executing, until `wake`."""
    broadcast(warp.lane_pc, lanes, warp.pc)
    warp.active &= ~lanes
    warp.blocked |= lanes


@native
def wake(warp: Warp, lanes: int) -> None:
    warp.blocked &= ~lanes
    warp.rejoin = 0


@native
def stand_aside(warp: Warp) -> None:
    """Let the other lanes run for a while: one of them may hold the lock that these want."""
    warp.yielded |= warp.active
    warp.apart_steps = 0
    park(warp, warp.active, warp.pc)


@native
def regroup(warp: Warp) -> None:
    """Choose the running group. It is empty if no lane can run."""
    broadcast(warp.lane_pc, warp.active, warp.pc)
    ready = warp.live & ~warp.blocked & ~warp.yielded
    lowest, next_lowest, group = NOWHERE, NOWHERE, 0
    while ready:
        lane = lowest_bit(ready)
        ready &= ready - 1
        pc = warp.lane_pc[lane]
        if pc < lowest:
            lowest, next_lowest, group = pc, lowest, 1 << lane
        elif pc == lowest:
            group |= 1 << lane
        else:
            next_lowest = min(next_lowest, pc)
    warp.pc, warp.active, warp.rejoin = lowest, group, next_lowest
    if next_lowest == NOWHERE:
        warp.apart_steps = 0


@native
def lanes_with_first(warp: Warp, lanes: int) -> int:
    """Those of the suspended `lanes` that wait at the same instruction as the first of them."""
    pc = warp.lane_pc[lowest_bit(lanes)]
    group = 0
    while lanes:
        lane = lowest_bit(lanes)
        lanes &= lanes - 1
        if warp.lane_pc[lane] == pc:
            group |= 1 << lane
    return group
