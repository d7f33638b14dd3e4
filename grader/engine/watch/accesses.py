"""Holding each access against the history of the words that it touches."""

from grader.engine.addresses import SHARED_WINDOW, WINDOW_BITS, WINDOW_MIDDLE
from grader.engine.lanes import operand
from grader.engine.native.intrinsics import below_unsigned, load32, lowest_bit, words_at
from grader.engine.native.jit import native
from grader.engine.state import Access, Machine, Op, Warp, block_at
from grader.engine.watch.ordering import (
    block_clock,
    distance,
    first_thread,
    is_ordered,
    release,
    report,
    warp_clock,
)
from grader.engine.watch.records import (
    BYTES_MASK,
    PC_MASK,
    PC_SHIFT,
    TIME_SHIFT,
    TRAIT_SHIFT,
    WORD_BYTES,
    BlockClock,
    Cell,
    Sight,
    Trait,
    WarpClock,
    Watch,
    cell_at,
    shadow_at,
)

_LOW_HALF = 0xFFFFFFFF


@native
def _stored_word(warp: Warp, op: Op, lane: int, word: int) -> int:
    if op.bits >= 32:
        return operand(warp, op, 1 + word * 32 // op.bits)[lane] >> (word * 32 & (op.bits - 1)) & _LOW_HALF
    value, first = 0, word * 32 // op.bits
    for element in range(first, min(op.count, first + 32 // op.bits)):
        value = value << op.bits | operand(warp, op, 1 + element)[lane] & op.mask
    return value


@native
def _conflict(
    watch: Watch,
    block: BlockClock,
    clock: WarpClock,
    sight: int,
    stamp: int,
    thread: int,
    earlier: int,
    other: int,
    address: int,
) -> None:
    both = stamp & earlier
    time = earlier >> TIME_SHIFT
    if not both & BYTES_MASK or is_ordered(watch, block, clock, thread, other, time):
        return
    # An atomic and any other strong access are meant to meet.
    if both >> TRAIT_SHIFT & Trait.STRONG and (stamp | earlier) >> TRAIT_SHIFT & Trait.ATOMIC:
        return
    if sight == Sight.WRITE_AFTER_READ and earlier >> TRAIT_SHIFT & Trait.PLAIN_STORE:
        sight = Sight.WRITE_AFTER_WRITE.value
    pc, other_pc = stamp >> PC_SHIFT & PC_MASK, earlier >> PC_SHIFT & PC_MASK
    report(watch, sight, pc, thread, other_pc, other, address, time < clock.acquired)


@native
def _remember_read(cell: Cell, stamp: int, thread: int, settled: int) -> None:
    """Keep the read before it too, unless that would push out another warp's for one of this warp's."""
    if distance(thread, cell.reader) or (thread != cell.reader and cell.other_read >> TIME_SHIFT < settled):
        cell.other_read, cell.other_reader = cell.read, cell.reader
    cell.read, cell.reader = stamp, thread


@native
def watch_access(machine: Machine, watch: Watch, warp: Warp, op: Op, lanes: int) -> None:
    pc = warp.pc - 1
    block, clock = block_clock(watch, warp), warp_clock(machine, watch, warp)
    traits, access, width = words_at(watch.traits)[pc], machine.access, machine.width
    if traits & Trait.RELEASES:
        release(watch, warp)
        watch.now += 1
    now = watch.now << TIME_SHIFT | (pc & PC_MASK) << PC_SHIFT | traits << TRAIT_SHIFT
    lane_zero, resident = first_thread(warp), block_at(warp.block, 0)
    shared_start = resident.slot * machine.shared_bytes - resident.shared

    while lanes:
        lane = lowest_bit(lanes)
        lanes &= lanes - 1
        clock.last_pc[lane] = pc
        thread, address, pointer = lane_zero | lane, machine.addresses[lane], machine.pointers[lane]
        window = address >> WINDOW_BITS
        if window == SHARED_WINDOW:
            cells, words, offset = watch.shared_cells, watch.shared_words, shared_start + pointer
            born, settled = block.started, block.synced
        elif below_unsigned(window - machine.first_window, watch.shadow_count):
            shadow = shadow_at(watch.shadows, window - machine.first_window)
            cells, words, offset = shadow.cells, shadow.words, address & (WINDOW_MIDDLE - 1)
            born, settled = 1, watch.launched
        else:
            continue
        if offset + width > words * WORD_BYTES:
            continue
        stamp = now | (BYTES_MASK if width >= WORD_BYTES else ((1 << width) - 1) << (offset & 3) & BYTES_MASK)

        for word in range(max(1, width // WORD_BYTES)):
            cell, here = cell_at(cells, (offset >> 2) + word), address + word * WORD_BYTES
            written, writer = cell.write >> TIME_SHIFT, cell.writer & _LOW_HALF
            if access != Access.STORE:
                if (
                    written < born
                    and width >= WORD_BYTES
                    and load32(pointer + word * WORD_BYTES) == machine.poison & _LOW_HALF
                ):
                    report(watch, Sight.UNWRITTEN_MEMORY, pc, thread, pc, thread, here, False)
                if traits & Trait.STRONG and cell.write >> TRAIT_SHIFT & Trait.STRONG:
                    clock.acquired = max(clock.acquired, written)
            if access == Access.LOAD:
                if written >= settled:
                    _conflict(
                        watch, block, clock, Sight.READ_AFTER_WRITE, stamp, thread, cell.write, writer, here
                    )
                _remember_read(cell, stamp, thread, settled)
                continue

            value = _stored_word(warp, op, lane, word) if traits & Trait.PLAIN_STORE else 0
            same_value = (
                traits & cell.write >> TRAIT_SHIFT & Trait.PLAIN_STORE
                and value == cell.writer >> 32 & _LOW_HALF
            )
            if written >= settled and not same_value:
                _conflict(
                    watch, block, clock, Sight.WRITE_AFTER_WRITE, stamp, thread, cell.write, writer, here
                )
            if max(cell.read, cell.other_read) >> TIME_SHIFT >= settled:
                _conflict(
                    watch, block, clock, Sight.WRITE_AFTER_READ, stamp, thread, cell.read, cell.reader, here
                )
                if cell.other_read >> TIME_SHIFT >= settled:
                    _conflict(
                        watch,
                        block,
                        clock,
                        Sight.WRITE_AFTER_READ,
                        stamp,
                        thread,
                        cell.other_read,
                        cell.other_reader,
                        here,
                    )
            if traits & Trait.ATOMIC and cell.write >> TRAIT_SHIFT & Trait.PLAIN_STORE:
                # Other threads' atomics are fine beside this one, but not beside the store that it hides.
                cell.other_read, cell.other_reader = cell.write, writer
            cell.write, cell.writer = stamp, value << 32 | thread
