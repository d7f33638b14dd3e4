"""The values of `cudaError_t` that a call can return. Any other misuse ends the run with a verdict."""

from enum import IntEnum


class Status(IntEnum):
    SUCCESS = 0
    INVALID_VALUE = 1
    OUT_OF_MEMORY = 2
    INVALID_CONFIGURATION = 9
    INVALID_DEVICE = 101


NAMES = {
    Status.SUCCESS: "cudaSuccess",
    Status.INVALID_VALUE: "cudaErrorInvalidValue",
    Status.OUT_OF_MEMORY: "cudaErrorMemoryAllocation",
    Status.INVALID_CONFIGURATION: "cudaErrorInvalidConfiguration",
    Status.INVALID_DEVICE: "cudaErrorInvalidDevice",
}

DESCRIPTIONS = {
    Status.SUCCESS: "no error",
    Status.INVALID_VALUE: "invalid argument",
    Status.OUT_OF_MEMORY: "out of memory",
    Status.INVALID_CONFIGURATION: "invalid configuration argument",
    Status.INVALID_DEVICE: "invalid device ordinal",
}
