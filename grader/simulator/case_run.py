"""One run of `solve` on a simulated device of its own."""

import numpy as np

from grader import limits
from grader.checking import Tier, Trial
from grader.checking.arrays import HostArray
from grader.engine.executable import Executable
from grader.errors import Rejected
from grader.host import Run, run_solve
from grader.printing import Printout
from grader.report import Finding, Kind
from grader.simulator.backend import Simulator
from grader.simulator.messages import Simulate


class CaseRun:
    """The arrays become the device's memory, so they hold the results afterwards."""

    def __init__(
        self,
        job: Simulate,
        executable: Executable,
        trial: Trial,
        arrays: dict[str, HostArray],
        printout: Printout,
    ) -> None:
        budget = limits.SMALL_CASE_STEPS if trial.case.tier is Tier.SMALL else limits.LARGE_CASE_STEPS
        self.simulator = Simulator(executable, printout, budget, device=job.device, registers=job.registers)
        self._job, self._executable, self._trial, self._printout = job, executable, trial, printout
        self._buffers = {
            name: self.simulator.adopt(array.reshape(-1).view(np.uint8), name, array.itemsize)
            for name, array in arrays.items()
        }

    def solve(self) -> Run:
        arguments = self._trial.arguments({name: buffer.address for name, buffer in self._buffers.items()})
        return run_solve(self._executable, self._job.entry, arguments, self.simulator, self._printout)

    def with_lines(self, rejected: Rejected) -> Rejected:
        """Say which line changed an input: the check sees only that it has changed."""
        return Rejected(
            rejected.verdict, *map(self._with_line, rejected.findings), counterexample=rejected.counterexample
        )

    def _with_line(self, finding: Finding) -> Finding:
        if finding.kind is not Kind.INPUT_MODIFIED or finding.array not in self._buffers:
            return finding
        return finding.model_copy(
            update={"line": self.simulator.stored_on_line(self._buffers[finding.array])}
        )
