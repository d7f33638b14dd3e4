"""What outputs and scratch hold before a kernel writes them."""

import numpy as np

from grader.checking.arrays import Array, HostArray, bits
from grader.engine.poison import POISON

__all__ = ["POISON", "is_poison", "poison"]


def poison(array: Array) -> None:
    """Fills a contiguous NumPy or CuPy array whose size in bytes is a multiple of four."""
    array.reshape(-1).view(np.uint32).fill(np.uint32(POISON))


def is_poison(array: HostArray) -> HostArray:
    return np.asarray(bits(array) == POISON)
