"""The host's side of a submission: `solve` runs as one interpreted thread, whose API calls are served."""

from grader.host.run import Run
from grader.host.sequential import run_sequential
from grader.host.solve import run_solve

__all__ = ["Run", "run_sequential", "run_solve"]
