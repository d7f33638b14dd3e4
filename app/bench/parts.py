"""The parts that the benchmark can be asked for."""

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
RECORDED_PARTS = (Part.RUNGS, Part.COUNTERS, Part.SANITIZER)
