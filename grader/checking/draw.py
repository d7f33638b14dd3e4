"""Random inputs that are the same under NumPy and CuPy.

Element i is a keyed hash of i, so a GPU makes an array in one pass and needs no cuRAND.
"""

import hashlib
import math
from types import ModuleType

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from grader.checking.arrays import Array, HostArray, elementwise

Shape = int | tuple[int, ...]

_EXACT_FLOATS = 1 << 24  # float32 holds every whole number up to here
_ROUNDS = ((0x9E3779B1, 16), (0x85EBCA6B, 13), (0xC2B2AE35, 16))  # multiplier, shift
_KEYS = ", ".join(f"uint32 key{index}" for index in range(len(_ROUNDS)))
_HASH = "unsigned h = i;" + "".join(
    f" h = (h ^ key{index}) * {multiplier}u; h ^= h >> {shift};"
    for index, (multiplier, shift) in enumerate(_ROUNDS)
)
# The _rn forms keep the compiler from fusing the two steps, which would round unlike NumPy.
_UNIFORM = _HASH + " out = __fadd_rn(__fmul_rn((float)(h >> 8), step), low);"
_INTEGERS = _HASH + " out = (T)(int)(low + __umulhi(h, count));"
_CHOICE = _HASH + " out = table[(long long)__umulhi(h, count)];"


class Draw:
    """A stream of random arrays. `xp` is the module, numpy or cupy, that they belong to."""

    def __init__(self, seed: object, xp: ModuleType = np) -> None:
        self.xp = xp
        self._seed = seed
        self._arrays = 0

    def uniform(self, shape: Shape, low: float = -1.0, high: float = 1.0) -> Array:
        """float32, from `low` to `high`."""
        start, step = np.float32(low), np.float32((high - low) / _EXACT_FLOATS)
        if self.xp is np:
            return (self._hashes(shape) >> 8).astype(np.float32) * step + start
        kernel = elementwise("uniform", f"{_KEYS}, float32 low, float32 step", "float32 out", _UNIFORM)
        return kernel(*self._keys(), start, step, self.xp.empty(shape, np.float32))

    def integers(self, shape: Shape, low: int, high: int, dtype: DTypeLike = "int32") -> Array:
        """Whole numbers from `low` up to, but not including, `high`."""
        if not -(2**31) <= low < high <= 2**31 or high - low == 2**32:
            raise ValueError(f"cannot draw int32 values from {low} up to {high}")
        if self.xp is np:
            return (self._below(shape, high - low) + low).astype(dtype)
        kernel = elementwise("integers", f"{_KEYS}, int32 low, uint32 count", "T out", _INTEGERS)
        return kernel(*self._keys(), np.int32(low), np.uint32(high - low), self.xp.empty(shape, dtype))

    def choice(self, shape: Shape, values: ArrayLike, dtype: DTypeLike = "int32") -> Array:
        """Picks from a list or NumPy array. Repeat a value to make it likelier."""
        table = np.asarray(values, dtype).reshape(-1)
        if not table.size:
            raise ValueError("cannot choose from no values")
        if self.xp is np:
            return table[self._below(shape, table.size)]
        kernel = elementwise("choice", f"{_KEYS}, raw T table, uint32 count", "T out", _CHOICE)
        out = self.xp.empty(shape, dtype)
        return kernel(*self._keys(), self.xp.asarray(table), np.uint32(table.size), out)

    def summands(self, count: int) -> Array:
        """float32 whole numbers whose absolute values add up to less than 2**24.

        They sum exactly in any order. None is zero, so a dropped one shows, until there are too
        many for that: then each is -1, 0 or 1. Three in four of the others are positive.
        """
        largest = min(4095, (_EXACT_FLOATS - 1) // max(count, 1))
        if largest:
            positive = np.arange(1, largest + 1)
            return self.choice(count, np.concatenate([positive] * 3 + [-positive]), "float32")
        # 90% of the budget on average, which leaves hundreds of standard deviations to spare.
        table = np.zeros(4096)
        quarter = int(0.9 * _EXACT_FLOATS / count * table.size / 4)
        table[: 4 * quarter] = np.repeat([1, 1, 1, -1], quarter)
        return self.choice(count, table, "float32")

    def permutation(self, count: int) -> HostArray:
        """0 to count - 1 as int32, shuffled. Always a NumPy array, so keep it short in a timed case."""
        return np.argsort(self._hashes(count)).astype(np.int32)

    def _keys(self) -> HostArray:
        self._arrays += 1
        text = f"{self._seed}/{self._arrays}".encode()
        return np.frombuffer(hashlib.blake2b(text, digest_size=4 * len(_ROUNDS)).digest(), "<u4")

    def _hashes(self, shape: Shape) -> HostArray:
        hashes = np.arange(math.prod(shape) if isinstance(shape, tuple) else shape, dtype=np.uint32)
        for key, (multiplier, shift) in zip(self._keys(), _ROUNDS, strict=True):
            hashes ^= key
            hashes *= np.uint32(multiplier)
            hashes ^= hashes >> shift
        return hashes.reshape(shape)

    def _below(self, shape: Shape, count: int) -> HostArray:
        return ((self._hashes(shape).astype(np.uint64) * np.uint64(count)) >> 32).astype(np.int64)
