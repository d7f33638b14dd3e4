"""Showing the observer what happens."""

from grader.engine.native.jit import call_handler, native
from grader.engine.state import Machine, Op, Warp


@native
def notify(machine: Machine, warp: Warp, op: Op, event: int, lanes: int) -> None:
    if machine.observer:
        machine.event = event
        call_handler(machine.observer, machine, warp, op, lanes)
