"""Whether an earlier access is ordered before what a thread does now.

Barriers and meetings are followed exactly. A hand-over between blocks is followed by time alone:
an access counts as ordered if its thread has fenced since, and this one has polled a later store.
That may miss a race, but never sees one in a correct hand-over, and needs no vector clocks.
"""

from grader.engine.native.intrinsics import words_at
from grader.engine.native.jit import native
from grader.engine.state import LANES, Machine, Warp, block_at
from grader.engine.watch.records import (
    MOST_SIGHTINGS,
    RELEASE_SLOTS,
    RESIDENT_WARPS,
    THREAD_BITS,
    BlockClock,
    WarpClock,
    Watch,
    block_clock_at,
    sighting_at,
    warp_clock_at,
)

_LANE_BITS = 5


@native
def first_thread(warp: Warp) -> int:
    return (block_at(warp.block, 0).index << THREAD_BITS | warp.index * LANES) & 0xFFFFFFFF


@native
def block_clock(watch: Watch, warp: Warp) -> BlockClock:
    return block_clock_at(watch.block_clocks, block_at(warp.block, 0).slot & (RESIDENT_WARPS - 1))


@native
def warp_clock(machine: Machine, watch: Watch, warp: Warp) -> WarpClock:
    index = block_at(warp.block, 0).slot * machine.block_warps + warp.index
    return warp_clock_at(watch.warp_clocks, index & (RESIDENT_WARPS - 1))


@native
def release(watch: Watch, warp: Warp) -> None:
    thread = first_thread(warp)
    words_at(watch.warp_releases)[thread >> _LANE_BITS & (RELEASE_SLOTS - 1)] = watch.now
    by_block, slot = words_at(watch.block_releases), thread >> THREAD_BITS & (RELEASE_SLOTS - 1)
    by_block[slot] = max(by_block[slot], block_clock(watch, warp).synced)


@native
def is_ordered(watch: Watch, block: BlockClock, clock: WarpClock, thread: int, other: int, time: int) -> bool:
    """Whether what `other` did at `time` happens before `thread`'s next access."""
    if time < watch.launched or other == thread:
        return True
    if (other ^ thread) >> THREAD_BITS == 0:
        if time < block.synced:
            return True
        same_warp = (other ^ thread) >> _LANE_BITS == 0
        if same_warp and time < min(clock.met[other & (LANES - 1)], clock.met[thread & (LANES - 1)]):
            return True
    if time >= clock.acquired:
        return False
    by_warp = words_at(watch.warp_releases)[other >> _LANE_BITS & (RELEASE_SLOTS - 1)]
    return time < max(by_warp, words_at(watch.block_releases)[other >> THREAD_BITS & (RELEASE_SLOTS - 1)])


@native
def distance(thread: int, other: int) -> int:
    """0 within a warp, 1 within a block, else 2."""
    return int((other ^ thread) >> _LANE_BITS != 0) + int((other ^ thread) >> THREAD_BITS != 0)


@native
def report(
    watch: Watch, sight: int, pc: int, thread: int, other_pc: int, other: int, address: int, acquired: bool
) -> None:
    """Keep one sighting for each pair of ops: the one whose threads are furthest apart."""
    index = 0
    while index < watch.sighting_count:
        known = sighting_at(watch.sightings, index)
        if known.pc == pc and known.other_pc == other_pc and known.sight == sight:
            if distance(known.thread, known.other_thread) >= distance(thread, other):
                return
            break
        index += 1
    if index == MOST_SIGHTINGS:
        return
    watch.sighting_count = max(watch.sighting_count, index + 1)
    sighting = sighting_at(watch.sightings, index)
    sighting.sight, sighting.pc, sighting.thread = sight, pc, thread
    sighting.other_pc, sighting.other_thread = other_pc, other
    sighting.address, sighting.acquired = address, acquired
