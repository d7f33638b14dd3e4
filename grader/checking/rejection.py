"""The full check of a run, and the report of what is wrong with it."""

from collections.abc import Mapping

import numpy as np

from grader.checking.arrays import HostArray, bits
from grader.checking.cases import Case
from grader.checking.causes import likely_cause
from grader.checking.error_map import error_map
from grader.checking.evidence import Evidence
from grader.checking.excerpts import counted, element_text, excerpt, value_text
from grader.checking.mismatch import Mismatch
from grader.checking.oracle import Oracle
from grader.checking.whereabouts import describe
from grader.errors import Rejected
from grader.problem import Role
from grader.report import Counterexample, Finding, Kind, Verdict

Arrays = Mapping[str, HostArray]


def find_rejection(
    oracle: Oracle, case: Case, seed: int, inputs: Arrays, results: Arrays, evidence: Evidence | None
) -> Rejected | None:
    """`inputs` are as they were before the run, and `results` are all the arrays after it."""
    findings: list[Finding] = []
    counterexamples: list[Counterexample] = []

    def add_counterexample(name: str, expected: HostArray, wrong: HostArray, untouched: HostArray) -> None:
        example = _counterexample(case, seed, inputs, name, expected, results[name], wrong)
        whole = error_map(wrong, untouched, in_place=name in inputs)
        counterexamples.append(example.model_copy(update={"map": whole}))

    for array in oracle.signature.inputs:
        if array.role is Role.IN:
            changed = bits(results[array.name]) != bits(inputs[array.name])
            if changed.any():
                findings.append(_changed_input(case, array.name, inputs, results, changed))
                add_counterexample(array.name, inputs[array.name], changed, np.zeros_like(changed))

    answers = oracle.expected(case, inputs)
    for array in oracle.signature.outputs:
        answer, actual = answers[array.name], results[array.name]
        wrong = ~answer.matches(actual)
        if wrong.any():
            mismatch = Mismatch(oracle, case, array, inputs, answer, actual, wrong, evidence or Evidence())
            message = " ".join(filter(None, [_with(case), describe(mismatch), likely_cause(mismatch)]))
            findings.append(
                Finding(kind=Kind.MISMATCH, message=message, array=array.name, index=mismatch.first)
            )
            add_counterexample(array.name, mismatch.expected, wrong, mismatch.untouched)

    return Rejected(Verdict.WRONG_ANSWER, *findings, counterexample=counterexamples[0]) if findings else None


def _with(case: Case) -> str:
    return f"With {case.name}," if case.name else ""


def _changed_input(case: Case, name: str, inputs: Arrays, results: Arrays, changed: HostArray) -> Finding:
    index = int(changed.argmax())
    message = (
        f"{_with(case)} the code changed {counted(int(np.count_nonzero(changed)), 'element')} "
        f"of its input `{name}`: {element_text(name, changed.shape, index)} was "
        f"{value_text(inputs[name], index)}, and is now {value_text(results[name], index)}. "
        "The caller still needs its inputs. Keep partial results in shared memory, "
        "or in scratch from cudaMalloc."
    )
    return Finding(kind=Kind.INPUT_MODIFIED, message=message.strip(), array=name, index=index)


def _counterexample(
    case: Case, seed: int, inputs: Arrays, name: str, expected: HostArray, actual: HostArray, wrong: HostArray
) -> Counterexample:
    first = int(wrong.argmax())
    shown = excerpt(name, actual, first)
    indices = range(shown.start, shown.start + len(shown.values))
    return Counterexample(
        case=case.name,
        seed=seed,
        scalars=case.scalars,
        inputs=[
            excerpt(n, array, first if array.shape == actual.shape else 0) for n, array in inputs.items()
        ],
        expected=excerpt(name, expected, first),
        actual=shown,
        wrong=[index for index in indices if wrong.flat[index]],
        wrong_count=int(np.count_nonzero(wrong)),
    )
