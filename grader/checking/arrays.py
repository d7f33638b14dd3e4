"""The little that differs between NumPy's arrays and CuPy's."""

import sys
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = Any  # NumPy's or CuPy's
HostArray = NDArray[Any]


def module_of(array: Array) -> ModuleType:
    return np if isinstance(array, np.ndarray | np.generic) else sys.modules["cupy"]


def to_host(array: Array) -> HostArray:
    return np.asarray(array if module_of(array) is np else array.get())


def assign(destination: Array, source: Array) -> None:
    if module_of(destination) is module_of(source):
        destination[...] = source
    else:
        destination.set(np.ascontiguousarray(source))


def bits(array: Array) -> Array:
    """The same memory as unsigned integers, so that NaN equals itself."""
    return array.view(f"uint{8 * array.itemsize}")


@cache
def elementwise(name: str, inputs: str, outputs: str, body: str) -> Any:
    return sys.modules["cupy"].ElementwiseKernel(inputs, outputs, body, f"warpboard_{name}")
