"""`warpboard problems check`: holds every file of a problem to its verdict."""

import atexit
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from grader.isolation import ChildFailed, WarmParent
from grader.pipeline import Grader
from grader.problem.faults import Fault, Faults, FaultyProblem
from grader.problem.folder import find_folder, read_folder, slug_of
from grader.problem.kernels import OLDEST_ARCH, Rung, WrongKernel
from grader.problem.problem import Problem
from grader.report import Finding, Kind, Mode, Report, Severity, Verdict

AUDIT_SECONDS = 120


@dataclass
class Validation:
    slug: str
    faults: list[Fault] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what could not be checked on this machine
    files: int = 0  # kernels graded


def check_problem(
    name: str | Path, grader: Grader, on_file: Callable[[str], None] = lambda path: None
) -> Validation:
    """Collects every fault. Raises ProblemError only if there is no such slug or folder."""
    folder = find_folder(name)
    try:
        problem = read_folder(folder)
    except FaultyProblem as error:
        return Validation(slug_of(folder), error.faults)

    found = Validation(problem.slug, _ladder_faults(problem))
    on_file("oracle.py")
    found.faults += _audit(problem)
    if any(fault.file == "oracle.py" for fault in found.faults):
        found.notes.append("no kernel was graded, since their verdicts depend on oracle.py")
        return found

    if grader.grade(problem, problem.starter, mode=Mode.RUN).verdict is Verdict.ACCEPTED:
        message = "a solve that does nothing passes every small case"
        found.faults.append(Fault(file="oracle.py", message=message))
    kernels: list[Rung | WrongKernel] = [*problem.ladder, *problem.wrong]
    for kernel in kernels:
        on_file(kernel.path)
        report = grader.grade(problem, kernel.source)
        found.files += 1
        if isinstance(kernel, Rung):
            _hold_rung(kernel, report, grader.status.arch, found)
        else:
            found.faults += _wrong_kernel_faults(kernel, report)
    return found


@cache
def _auditor() -> WarmParent:
    """One for all the problems that this process checks."""
    parent = WarmParent("grader.problem.audit_job")
    atexit.register(parent.close)
    return parent


def _audit(problem: Problem) -> list[Fault]:
    _auditor().start()  # apart, since a parent that cannot start is no fault of the problem's
    try:
        return _auditor().run(problem, Faults, timeout=AUDIT_SECONDS).faults
    except ChildFailed as failed:
        return [Fault(file="oracle.py", message=f"it could not be run to its end. {failed}")]


def _ladder_faults(problem: Problem) -> list[Fault]:
    if not problem.ladder:
        return [Fault(file="ladder/", message="add a correct kernel, such as ladder/1-naive.cu")]
    faults = [
        Fault(file=rung.path, line=1, message="explain the rung's idea in a // comment at the top")
        for rung in problem.ladder
        if not rung.idea
    ]
    first = problem.ladder[0]
    if first.needs > OLDEST_ARCH or not first.simulator:
        message = f"the first rung must run on sm_{OLDEST_ARCH} and on the simulator"
        faults.append(Fault(file=first.path, message=message))
    return faults


def _hold_rung(rung: Rung, report: Report, arch: int, found: Validation) -> None:
    if rung.needs > arch:
        found.notes.append(f"{rung.path} needs sm_{rung.needs}, so it was not checked on {report.device}")
    elif report.verdict is Verdict.NEEDS_GPU and not rung.simulator:
        found.notes.append(f"{rung.path} was only compiled: it needs a GPU")
    elif report.verdict is not Verdict.ACCEPTED:
        cure = " If that is meant, add `// simulator: no`." if report.verdict is Verdict.NEEDS_GPU else ""
        found.faults.append(
            _fault(rung.path, f"a rung must be accepted, and {_outcome(report)}{cure}", report)
        )
    else:
        notes = (finding.message for finding in report.findings if finding.kind is Kind.UNCHECKED)
        found.notes += [f"{rung.path}: {note}" for note in notes]


def _wrong_kernel_faults(kernel: WrongKernel, report: Report) -> list[Fault]:
    if report.verdict is not kernel.verdict:
        return [_fault(kernel.path, f"it must get {kernel.verdict}, and {_outcome(report)}", report)]
    demands: list[tuple[str, Callable[[Finding], bool]]] = []
    if kernel.finding:
        demands.append((f"of the kind {kernel.finding}", lambda finding: finding.kind is kernel.finding))
    if kernel.line:
        demands.append((f"on line {kernel.line}", lambda finding: finding.line == kernel.line))
    if kernel.says:
        demands.append((f"that says {kernel.says!r}", lambda finding: kernel.says in finding.message))
    if any(all(met(finding) for _, met in demands) for finding in _errors(report)):
        return []
    wanted = " ".join(words for words, _ in demands)
    return [_fault(kernel.path, f"it must get a finding {wanted}, and {_outcome(report)}", report)]


def _errors(report: Report) -> list[Finding]:
    return [finding for finding in report.findings if finding.severity is Severity.ERROR]


def _outcome(report: Report) -> str:
    said = "".join(f" [{finding.kind}] {finding.message}" for finding in _errors(report)[:1])
    return f"it got {report.verdict} (seed {report.seed}).{said}"


def _fault(path: str, message: str, report: Report) -> Fault:
    return Fault(file=path, line=next((finding.line for finding in _errors(report)), None), message=message)
