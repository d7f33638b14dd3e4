"""Schedulers: which warp runs next, and for how many steps. Any order is one that hardware may take."""

from grader.engine.native.intrinsics import shift_right_unsigned, words_at, wrapping_add
from grader.engine.native.jit import handler, native
from grader.engine.state import Machine, Op, Warp, warp_at

_LONG_TURN = 2048


@native
def _first_ready(machine: Machine, start: int) -> int:
    index = start
    for _ in range(machine.warp_count):
        if index >= machine.warp_count:
            index = 0
        warp = warp_at(words_at(machine.warps)[index], 0)
        if warp.live & ~warp.blocked:
            return index
        index += 1
    return -1


@native
def _random_below(machine: Machine, bound: int) -> int:
    machine.random_state = wrapping_add(machine.random_state * 6364136223846793005, 1442695040888963407)
    return shift_right_unsigned(machine.random_state, 33) % bound


@handler
def round_robin(machine: Machine, warp: Warp, op: Op, lanes: int) -> int:
    """Long turns in order: the fastest, since a warp's registers stay in the cache."""
    machine.turn_steps = _LONG_TURN
    return _first_ready(machine, machine.current + 1)


@handler
def shuffled(machine: Machine, warp: Warp, op: Op, lanes: int) -> int:
    """Short turns in a random order, which the seed reproduces."""
    machine.turn_steps = 1 + _random_below(machine, 16)
    return _first_ready(machine, _random_below(machine, machine.warp_count))
