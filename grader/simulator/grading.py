"""Checking a submission's cases on the simulator, smallest first."""

from grader import limits
from grader.checking import Case, Evidence, Oracle, Tier, Trial
from grader.checking.arrays import HostArray
from grader.engine.executable import Executable
from grader.engine.faults import lacks
from grader.errors import Rejected
from grader.isolation import Emit
from grader.printing import Printout
from grader.ptx import PtxError, parse
from grader.report import CaseResult, Finding, Kind, Outcome, Progress, Severity, Usage, Verdict
from grader.simulator.case_run import CaseRun
from grader.simulator.messages import Simulate

# Each large case that runs out of instructions costs seconds, and the larger ones would too.
_MOST_UNFINISHED = 2


class Grading:
    def __init__(self, job: Simulate, emit: Emit) -> None:
        self._job = job
        self._emit = emit
        oracle = Oracle(job.problem)
        cases = oracle.cases if job.large_cases else oracle.small_cases
        self._trials = [Trial(oracle, case, job.seed) for case in cases]
        self._printout = Printout()
        self._passed: list[Case] = []
        self._results: list[CaseResult] = []
        self._unfinished: list[Finding] = []
        self._warnings: dict[tuple[Kind, int | None], Finding] = {}
        self._usage: Usage | None = None
        self._instructions = 0

    def outcome(self) -> Outcome:
        try:
            executable = Executable(parse(self._job.ptx))
            for index, trial in enumerate(self._trials):
                message = f"Checking {trial.case.name} on the simulator"
                self._emit(Progress(stage="check", message=message, done=index, total=len(self._trials)))
                with self._emit.deadline(
                    limits.SIMULATED_CASE_SECONDS, trial.case.name, self._if_late(trial)
                ):
                    self._grade(executable, trial)
                if len(self._unfinished) == _MOST_UNFINISHED:
                    break
        except PtxError as error:
            return self._rejected(lacks(f"this file's inline PTX ({error})", None))
        except Rejected as rejected:
            return self._rejected(rejected)
        return self._accepted(self._unfinished)

    def _grade(self, executable: Executable, trial: Trial) -> None:
        try:
            self._check(executable, trial)
        except Rejected as rejected:
            if trial.case.tier is Tier.LARGE and _is_beyond_reach(rejected):
                self._unfinished.append(rejected.findings[0])
                self._results.append(trial.result("sim", "unchecked"))
                return
            self._results.append(
                trial.result("sim", "unchecked" if rejected.verdict is Verdict.NEEDS_GPU else "failed")
            )
            raise
        self._passed.append(trial.case)
        self._results.append(trial.result("sim", "passed"))

    def _check(self, executable: Executable, trial: Trial) -> None:
        def rerun(arrays: dict[str, HostArray]) -> None:
            CaseRun(self._job, executable, trial, arrays, Printout()).solve()

        arrays = trial.host_arrays()
        case_run = CaseRun(self._job, executable, trial, arrays, self._printout)
        try:
            run = case_run.solve()
        except Rejected as rejected:
            raise _naming_case(rejected, trial.case) from None
        finally:
            self._instructions += case_run.simulator.thread_instructions
        self._usage = run.usage
        for warning in run.warnings:
            self._warnings.setdefault((warning.kind, warning.line), warning)
        try:
            trial.check(arrays, Evidence(self._passed, case_run.simulator.launches, rerun))
        except Rejected as rejected:
            raise run.explain(case_run.with_lines(rejected)) from None

    def _if_late(self, trial: Trial) -> Outcome:
        """The budget of instructions does not count the work of copies and calls, so a clock backs it up."""
        message = f"With {trial.case.name}, the run was still going after {limits.SIMULATED_CASE_SECONDS} s."
        late = Finding(kind=Kind.LIMIT, message=message)
        if trial.case.tier is Tier.LARGE:
            return self._accepted([*self._unfinished, late])
        outcome = self._rejected(Rejected(Verdict.TIME_LIMIT, late))
        return outcome.model_copy(update={"cases": [*self._results, trial.result("sim", "failed")]})

    def _accepted(self, unfinished: list[Finding]) -> Outcome:
        results = self._results + [
            trial.result("sim", "unchecked") for trial in self._trials[len(self._results) :]
        ]
        if not unfinished:
            return self._outcome(Verdict.ACCEPTED, [], results)
        count = sum(result.status == "unchecked" for result in results)
        message = (
            f"{count} large case{' was' if count == 1 else 's were'} not checked: the code is too slow "
            f"for the simulator at that size, or never ends there. {unfinished[0].message}"
        )
        notice = Finding(
            kind=Kind.UNCHECKED, severity=Severity.WARNING, line=unfinished[0].line, message=message
        )
        return self._outcome(Verdict.ACCEPTED, [notice], results)

    def _rejected(self, rejected: Rejected) -> Outcome:
        outcome = self._outcome(rejected.verdict, rejected.findings, self._results)
        return outcome.model_copy(update={"counterexample": rejected.counterexample})

    def _outcome(self, verdict: Verdict, findings: list[Finding], results: list[CaseResult]) -> Outcome:
        known = {(finding.kind, finding.line) for finding in findings}
        return Outcome(
            verdict=verdict,
            findings=findings + [warning for key, warning in self._warnings.items() if key not in known],
            cases=results,
            output=self._printout.text,
            usage=self._usage,
            simulated_instructions=self._instructions,
        )


def _is_beyond_reach(rejected: Rejected) -> bool:
    """Whether the run met a limit on its length or size, which says nothing about its answer."""
    stopped = rejected.verdict in (Verdict.TIME_LIMIT, Verdict.NEEDS_GPU)
    return stopped and rejected.findings[0].kind is Kind.LIMIT


def _naming_case(rejected: Rejected, case: Case) -> Rejected:
    """A thread's fault makes sense only beside the sizes that it ran with."""
    findings = [
        each.model_copy(update={"message": f"With {case.name}, t{each.message[1:]}"})
        if case.name and each.message.startswith("Thread ")
        else each
        for each in rejected.findings
    ]
    return Rejected(rejected.verdict, *findings)
