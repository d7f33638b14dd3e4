"""What outputs and scratch hold before a kernel writes them."""

import numpy as np

from grader.checking.arrays import Array, HostArray, bits

# NaN as a float, a half and a bfloat16, and far from any index or count as an int (-5898331).
# The float is a signalling NaN, so arithmetic changes its bits: "added to" differs from "never written".
POISON = 0xFFA5FFA5


def poison(array: Array) -> None:
    """Fills a contiguous NumPy or CuPy array whose size in bytes is a multiple of four."""
    array.reshape(-1).view(np.uint32).fill(np.uint32(POISON))


def is_poison(array: HostArray) -> HostArray:
    return np.asarray(bits(array) == POISON)
