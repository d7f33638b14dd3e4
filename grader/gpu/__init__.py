"""Grading and timing on an NVIDIA GPU (docs/timing.md). Importing this loads neither CuPy nor the driver."""

from grader.gpu.availability import Availability, Missing, Unusable, Usable
from grader.gpu.client import Gpu, probe

__all__ = ["Availability", "Gpu", "Missing", "Unusable", "Usable", "probe"]
