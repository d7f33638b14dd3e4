"""The parts that the benchmark can be asked for."""

from enum import StrEnum


class Part(StrEnum):
    LATENCY = "latency"
    REPEATABILITY = "repeatability"
    RUNGS = "rungs"
    BASELINES = "baselines"
    MEMORY = "memory"


GPU_PARTS = (Part.LATENCY, Part.REPEATABILITY, Part.RUNGS, Part.BASELINES)
SIMULATOR_PARTS = (Part.LATENCY, Part.MEMORY)
