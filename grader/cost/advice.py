"""Hints, ranked by what the model says that each would gain."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from grader.cost import memory_remedies, work_remedies
from grader.cost.model import Load, time_us
from grader.cost.projection import Projection
from grader.cost.remedy import Remedy, figure
from grader.report import Finding, Kind, Severity

_OF_A_KERNEL = (
    memory_remedies.uncoalesced,
    memory_remedies.bank_conflicts,
    memory_remedies.atomic_contention,
    memory_remedies.low_reuse,
    memory_remedies.few_bytes_in_flight,
    memory_remedies.register_spills,
    work_remedies.divergence,
    work_remedies.slow_arithmetic,
    work_remedies.low_parallelism,
    work_remedies.low_occupancy,
)
_OF_A_RUN = (memory_remedies.extra_passes, work_remedies.round_trips)


@dataclass(frozen=True)
class Advice:
    hint: Finding
    projection: Projection  # the one on which it gains most


def advise(projections: list[Projection]) -> list[Advice]:
    """One hint of each kind at most, best first.

    Each is judged as if those before it had been taken, since one bottleneck hides the next.
    One that they would make needless comes last, as another way to the same end.
    """
    remedies: defaultdict[Kind, list[tuple[int, Remedy]]] = defaultdict(list)
    for case, projection in enumerate(projections):
        for remedy in _remedies(projection):
            remedies[remedy.kind].append((case, remedy))

    loads = untouched = [each.load for each in projections]
    advice: list[Advice] = []
    alternatives: list[Advice] = []
    while remedies:
        kind = max(remedies, key=lambda each: math.prod(map(_gain, loads, _applied(remedies[each], loads))))
        of_kind = remedies.pop(kind)
        if found := _judged(of_kind, projections, loads, ", after the hints before this one" * bool(advice)):
            advice.append(found)
            loads = _applied(of_kind, loads)
        elif found := _judged(of_kind, projections, untouched, ", in place of the hints before this one"):
            alternatives.append(found)
    return advice + alternatives


def _judged(
    remedies: list[tuple[int, Remedy]], projections: list[Projection], loads: list[Load], when: str
) -> Advice | None:
    """None unless it gains enough on some case."""
    case, remedy = max(remedies, key=lambda each: _gain(loads[each[0]], each[1].change(loads[each[0]])))
    gain, projection = _gain(loads[case], _applied(remedies, loads)[case]), projections[case]
    if gain < remedy.least_gain:
        return None
    amount = f"{gain - 1:.0%}" if gain < 2 else f"{figure(float(f'{gain:.2g}'))} times"
    message = f"{remedy.message} Estimated gain with {projection.timed.case.name}: {amount}{when}."
    hint = Finding(
        kind=remedy.kind, severity=Severity.HINT, line=remedy.line, array=remedy.array, message=message
    )
    return Advice(hint, projection)


def _remedies(projection: Projection) -> Iterator[Remedy]:
    for kernel in projection.kernels.values():
        for of_kernel in _OF_A_KERNEL:
            yield from of_kernel(projection, kernel)
    for of_run in _OF_A_RUN:
        yield from of_run(projection)


def _applied(remedies: list[tuple[int, Remedy]], loads: list[Load]) -> list[Load]:
    changed = list(loads)
    for case, remedy in remedies:
        changed[case] = remedy.change(changed[case])
    return changed


def _gain(before: Load, after: Load) -> float:
    return time_us(before) / time_us(after)
