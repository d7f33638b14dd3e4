"""The operations of one stepped run, each with its time on the device."""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.gpu.charging import Tariff
from grader.operations import Copy, Fill, Launch, Operation, Upload
from grader.ptx.names import source_name
from grader.report.timing import Step, Timeline

MOST_STEPS = 200


@dataclass(frozen=True, slots=True)
class Ran:
    operation: Operation
    time_us: float


@dataclass(frozen=True, slots=True)
class ReadBack:
    size: int


Event = Ran | ReadBack


def timeline(case: str, events: Sequence[Event], tariff: Tariff) -> Timeline:
    """A read-back takes what a timed run is charged for it."""
    rest = events[MOST_STEPS:]
    return Timeline(
        case=case,
        steps=[_step(event, _time_us(event, tariff)) for event in events[:MOST_STEPS]],
        omitted=len(rest),
        omitted_us=sum(_time_us(event, tariff) for event in rest),
    )


def _time_us(event: Event, tariff: Tariff) -> float:
    return event.time_us if isinstance(event, Ran) else tariff.charge([], [event.size], 0)


def _step(event: Event, time_us: float) -> Step:
    if isinstance(event, ReadBack):
        return Step(kind="read_back", time_us=time_us, size=event.size)
    match event.operation:
        case Fill(size=size):
            return Step(kind="fill", time_us=time_us, size=size)
        case Copy(size=size):
            return Step(kind="copy", time_us=time_us, size=size)
        case Upload(data=data):
            return Step(kind="upload", time_us=time_us, size=len(data))
        case Launch(kernel=kernel, grid=grid, block=block, line=line):
            name = source_name(kernel)
            return Step(kind="launch", time_us=time_us, kernel=name, line=line, grid=grid, block=block)
