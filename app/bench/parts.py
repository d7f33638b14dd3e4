"""The parts that the benchmark can be asked for."""

from collections.abc import Collection
from enum import StrEnum


class Part(StrEnum):
    LATENCY = "latency"
    REPEATABILITY = "repeatability"
    RUNGS = "rungs"
    BASELINES = "baselines"
    MEMORY = "memory"
    COUNTERS = "counters"
    SANITIZER = "sanitizer"
    MUTANTS = "mutants"
    ESTIMATE = "estimate"


GPU_PARTS = (Part.LATENCY, Part.REPEATABILITY, Part.RUNGS, Part.BASELINES)
SIMULATOR_PARTS = (Part.LATENCY, Part.MEMORY)
# On either backend, but slow, so only when named.
NAMED_PARTS = (Part.COUNTERS, Part.SANITIZER, Part.MUTANTS, Part.ESTIMATE)
RECORDED_PARTS = (Part.RUNGS, Part.BASELINES, Part.COUNTERS, Part.SANITIZER)


def why_not_recorded(parts: Collection[Part], *, of_some_problems: bool) -> str | None:
    if not parts or not set(parts) <= set(RECORDED_PARTS):
        return f"With --record, name some of {', '.join(RECORDED_PARTS)}."
    if Part.BASELINES in parts and Part.RUNGS not in parts:
        return "Baselines are recorded with their rungs. Name both."
    if of_some_problems and {Part.COUNTERS, Part.SANITIZER} & set(parts):
        return "Counters and sanitizer are recorded for all problems at once. Give no --problem."
    return None
