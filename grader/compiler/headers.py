"""The headers that a submission may name, and what stands in for them."""

import re

from grader.compiler.outline import Outline
from grader.compiler.toolkit import OWN_HEADERS

# The prelude already holds whatever a submission can use from these. The rest, such as files and threads,
# serves only a `main`, which is ignored.
_COVERED = """
    assert.h cassert cctype cerrno cfloat cinttypes climits cmath cstdarg cstdbool cstddef cstdint cstdio
    cstdlib cstring ctime ctype.h errno.h float.h initializer_list inttypes.h limits limits.h malloc.h math.h
    memory.h new stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h time.h type_traits
    sys/time.h sys/types.h unistd.h getopt.h omp.h pthread.h
    atomic bitset complex deque exception filesystem fstream future list map memory mutex optional queue random
    set sstream stack stdexcept thread typeinfo unordered_map unordered_set
    cuda_runtime.h cuda_runtime_api.h cuda_device_runtime_api.h cuda_profiler_api.h device_launch_parameters.h
    device_functions.h device_atomic_functions.h device_types.h driver_types.h builtin_types.h host_defines.h
    math_functions.h vector_types.h vector_functions.h sm_20_atomic_functions.h sm_20_intrinsics.h
    sm_30_intrinsics.h sm_32_atomic_functions.h sm_32_intrinsics.h sm_35_intrinsics.h
    sm_60_atomic_functions.h sm_61_intrinsics.h cuda.h solve.h
"""
_ALIASES = {
    "iomanip": ["iostream"],
    "ostream": ["iostream"],
    "iterator": ["utility"],
    "string_view": ["string"],
    "bits/stdc++.h": ["algorithm", "array", "chrono", "iostream", "numeric", "string", "tuple", "vector"],
}

# Libraries that would do the work in the user's place, or that only native host code could call.
# Their headers are empty here, so that an include that only `main` needs does no harm.
LIBRARY_HEADER = re.compile(
    r"thrust/.*|cub/device/.*|cu(?:blas|rand|fft|sparse|solver|dnn)\w*\.h|nvtx3/.*|nvToolsExt\.h"
)


def stand_ins(outline: Outline) -> dict[str, str]:
    """The text of each header that the file includes and that has no file of its own."""
    found = {}
    for name in outline.includes:
        if name in _COVERED.split() or LIBRARY_HEADER.fullmatch(name):
            found[name] = "\n"
        elif name in _ALIASES:
            found[name] = "".join(f"#include <{each}>\n" for each in _ALIASES[name])
    return found


def standard_headers(outline: Outline) -> list[str]:
    """The headers of ours that the file includes. They go before it, out of the reach of its macros."""
    ours = {path.name for path in (OWN_HEADERS / "std").iterdir() if path.is_file()}
    named = (each for name in outline.includes for each in _ALIASES.get(name, [name]))
    return sorted(ours.intersection(named))
