"""The watch's handler, and what it does when threads synchronize."""

from grader.engine.divergence import lanes_with_first
from grader.engine.lanes import broadcast
from grader.engine.native.intrinsics import lowest_bit, words_at
from grader.engine.native.jit import handler, native
from grader.engine.state import ALL_LANES, Event, Machine, Op, Status, Warp, block_at, op_at, warp_at
from grader.engine.watch.accesses import watch_access
from grader.engine.watch.ordering import block_clock, first_thread, release, report, warp_clock
from grader.engine.watch.records import Sight, Trait, Watch, watch_at


@native
def _start_block(machine: Machine, watch: Watch, first: Warp) -> None:
    block = block_clock(watch, first)
    block.started = block.synced = watch.now
    block.exited_pc = 0
    for index in range(machine.block_warps):
        clock = warp_clock(machine, watch, warp_at(block_at(first.block, 0).warps, index))
        clock.acquired = 0
        broadcast(clock.last_pc, ALL_LANES, 0)


@native
def _open_barrier(machine: Machine, watch: Watch, first: Warp, barrier: int) -> None:
    block, warps = block_clock(watch, first), block_at(first.block, 0).warps
    acquired, pc, thread = 0, -1, 0
    for index in range(machine.block_warps):
        warp = warp_at(warps, index)
        acquired = max(acquired, warp_clock(machine, watch, warp).acquired)
        waiting = warp.at_barrier[barrier]
        while waiting:
            lane = lowest_bit(waiting)
            waiting &= ~lanes_with_first(warp, waiting)
            at = warp.lane_pc[lane] - 1
            if not words_at(watch.traits)[at] & Trait.OWN_BARRIER:
                continue
            if pc < 0:
                pc, thread = at, first_thread(warp) | lane
            elif op_at(machine.code, at).line != op_at(machine.code, pc).line:
                report(watch, Sight.DIFFERENT_BARRIERS, pc, thread, at, first_thread(warp) | lane, 0, False)

    # Returning early is fine. Going on to work that follows the barrier is not.
    if 0 <= pc < block.exited_pc and op_at(machine.code, pc).line < op_at(machine.code, block.exited_pc).line:
        report(watch, Sight.SKIPPED_BARRIER, pc, thread, block.exited_pc, block.exited_thread, 0, False)
    block.synced, block.exited_pc = watch.now, 0
    for index in range(machine.block_warps):
        clock = warp_clock(machine, watch, warp_at(warps, index))
        clock.acquired = acquired
        broadcast(clock.last_pc, ALL_LANES, 0)


@native
def _meet(machine: Machine, watch: Watch, warp: Warp, lanes: int) -> None:
    broadcast(warp_clock(machine, watch, warp).met, lanes, watch.now)
    while lanes:
        lane = lowest_bit(lanes)
        lanes &= lanes - 1
        if not warp.members[lane] >> lane & 1:
            pc, thread = (
                (warp.pc if warp.active >> lane & 1 else warp.lane_pc[lane]) - 1,
                first_thread(warp) | lane,
            )
            report(watch, Sight.OUTSIDE_OWN_MASK, pc, thread, pc, thread, warp.members[lane], False)
            return


@native
def _exit(machine: Machine, watch: Watch, warp: Warp, lanes: int) -> None:
    block, clock = block_clock(watch, warp), warp_clock(machine, watch, warp)
    while lanes:
        lane = lowest_bit(lanes)
        lanes &= lanes - 1
        if clock.last_pc[lane] > block.exited_pc:
            block.exited_pc, block.exited_thread = clock.last_pc[lane], first_thread(warp) | lane


@handler
def observe(machine: Machine, warp: Warp, op: Op, lanes: int) -> int:
    watch, event = watch_at(machine.observer_state, 0), machine.event
    watch.now += 1
    if event == Event.ACCESS:
        watch_access(machine, watch, warp, op, lanes)
    elif event == Event.BLOCK_START:
        _start_block(machine, watch, warp)
    elif event == Event.BARRIER:
        _open_barrier(machine, watch, warp, lanes)
    elif event == Event.MEETING:
        _meet(machine, watch, warp, lanes)
    elif event == Event.FENCE:
        release(watch, warp)
    elif event == Event.EXIT:
        _exit(machine, watch, warp, lanes)
    else:
        lane = lowest_bit(lanes)
        pc, thread = (
            (warp.pc if warp.active >> lane & 1 else warp.lane_pc[lane]) - 1,
            first_thread(warp) | lane,
        )
        sight = Sight.ABSENT_LANE if event == Event.ABSENT_LANE else Sight.UNDEFINED_VALUE
        report(watch, sight, pc, thread, pc, thread, warp.members[lane], False)
    return Status.CONTINUE
