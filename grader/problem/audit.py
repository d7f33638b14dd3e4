"""Checks of oracle.py and sequential.c. They run a problem's code, so they belong in a child."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from grader.checking import Case, Oracle, Trial
from grader.checking.arrays import HostArray
from grader.compiler.build import compile_source
from grader.engine.executable import Executable
from grader.errors import Rejected
from grader.host import run_sequential
from grader.problem.example_job import example_of
from grader.problem.faults import Fault, FaultyProblem
from grader.problem.problem import Problem
from grader.ptx import parse
from grader.report import Kind

_SEED = 1
_TIMED_MEMORY_BYTES = 64 << 20  # timed cases are tried at the size that a device this small would get


def audit(problem: Problem) -> list[Fault]:
    try:
        oracle = Oracle(problem)
    except FaultyProblem as error:
        return error.faults
    faults: list[Fault] = []
    for check in _CHECKS:
        try:
            faults.extend(check(oracle))
        except FaultyProblem as error:
            faults += error.faults
    # One broken line fails in several checks.
    return list({(fault.file, fault.line or fault.message): fault for fault in reversed(faults)}.values())[
        ::-1
    ]


def _cases_are_sound(oracle: Oracle) -> Iterator[Fault]:
    for case in oracle.cases:
        oracle.cost(case)
        first, again = oracle.inputs(case, _SEED), oracle.inputs(case, _SEED)
        if any(first[name].tobytes() != again[name].tobytes() for name in first):
            yield _in_oracle(
                f"inputs() for {case.name} changes from call to call: use only `draw` for chance"
            )
            return
        oracle.expected(case, first)
    if not _varies(oracle, oracle.cases[-1]):
        yield _in_oracle(
            f"the answer for {oracle.cases[-1].name} is the same for every seed, so it can be memorized"
        )


def _timed_cases_are_sound(oracle: Oracle) -> Iterator[Fault]:
    for case in oracle.timed_cases():
        oracle.cost(case)
    for case in oracle.timed_cases(_TIMED_MEMORY_BYTES):
        if oracle.size_in_bytes(case) > _TIMED_MEMORY_BYTES:
            yield _in_oracle(f"timed_cases() must shrink with its scale, and {case.name} does not")
            continue
        if not _varies(oracle, case):
            yield _in_oracle(f"the answer for {case.name} is the same for every seed, so it can be memorized")
        if oracle.defines("certificate"):
            yield from _certificate_is_sound(oracle, case)


def _certificate_is_sound(oracle: Oracle, case: Case) -> Iterator[Fault]:
    trial = Trial(oracle, case, _SEED)
    arrays = trial.host_arrays() | _answers(oracle, case, _SEED)
    if not trial.passes_screen(arrays):
        yield _in_oracle(f"certificate() refuses the answer that expected() gives for {case.name}")
        return
    for output in oracle.signature.outputs:
        right = arrays[output.name]
        for index in sorted({0, right.size // 2, right.size - 1} if right.size else ()):
            wrong = right.copy()
            wrong.flat[index] += 1 + abs(wrong.flat[index])
            if trial.passes_screen(arrays | {output.name: wrong}):
                yield _in_oracle(f"certificate() accepts a wrong {output.name}[{index}] for {case.name}")
                return


def _example_is_short(oracle: Oracle) -> Iterator[Fault]:
    example = example_of(oracle)
    for shown in example.inputs + example.outputs:
        if len(shown.values) < math.prod(shown.shape):
            yield _in_oracle(
                f"{shown.name} is too long to show whole in the example: let example() give a smaller case"
            )
            return


def _sequential_agrees(oracle: Oracle) -> Iterator[Fault]:
    signature = oracle.signature
    names = [argument.name for argument in signature.arguments]
    try:
        compiled = compile_source(oracle.problem.sequential, signature, language="c")
        executable = Executable(parse(compiled.ptx))
        for case in [oracle.example_case(), *oracle.cases]:
            trial = Trial(oracle, case, _SEED)
            arrays = trial.host_arrays()
            values = {**arrays, **case.scalars}
            run_sequential(executable, compiled.entry, [values[name] for name in names], names)
            trial.check(arrays)
    except Rejected as rejected:
        for finding in rejected.findings:
            lead = "it disagrees with oracle.py. " if finding.kind is Kind.MISMATCH else ""
            yield Fault(file="sequential.c", line=finding.line, message=lead + finding.message)


def _varies(oracle: Oracle, case: Case) -> bool:
    first = _answers(oracle, case, _SEED)
    others = (_answers(oracle, case, _SEED + step) for step in range(1, 8))
    return any(not np.array_equal(first[name], other[name]) for other in others for name in first)


def _answers(oracle: Oracle, case: Case, seed: int) -> dict[str, HostArray]:
    answers = oracle.expected(case, oracle.inputs(case, seed))
    return {a.name: np.ascontiguousarray(answers[a.name].values, a.dtype) for a in oracle.signature.outputs}


def _in_oracle(message: str) -> Fault:
    return Fault(file="oracle.py", message=message)


_CHECKS: tuple[Callable[[Oracle], Iterator[Fault]], ...] = (
    _cases_are_sound,
    _timed_cases_are_sound,
    _example_is_short,
    _sequential_agrees,
)
