"""Inline assembly can say anything, so no operands may upset a decoder."""

import random

import pytest

from grader.engine.executable import Executable
from grader.engine.instructions.control import unsupported
from grader.engine.native.library import load
from grader.ptx import parse
from tests.hardware.form import HEADER
from tests.hardware.recording import FORMS

OPERANDS = [
    "r",
    "!r",
    "r|r",
    "{}",
    "{r}",
    "{r, r}",
    "{r, r, r}",
    "[r]",
    "[r+4]",
    "-1",
    "16",
    "1.5",
    "_",
    "nothing",
]


def program(lines):
    text = f"{HEADER}.entry kernel() {{ .reg .b32 r; {';'.join(lines)}; ret; }}"
    return Executable(parse(text)).program("kernel")


def test_any_operands_and_modifiers_are_decoded_or_refused():
    module = parse(HEADER + "".join(form.kernel(f"form{index}") for index, form in enumerate(FORMS[::3])))
    instructions = (each for function in module.functions.values() for each in function.body.instructions)
    known = sorted({(each.opcode, each.modifiers) for each in instructions if each.modifiers})
    modifiers = sorted({modifier for _, each in known for modifier in each})
    source, lines = random.Random(1), []
    for opcode, own in known * 20:
        chosen = [source.choice(modifiers) if source.random() < 0.15 else each for each in own]
        operands = [
            source.choice(OPERANDS) if source.random() < 0.3 else "r" for _ in range(source.randrange(6))
        ]
        lines.append(f"{'.'.join([opcode, *chosen])} {', '.join(operands)}")
    handlers = [op.handler for op in program(lines).code]
    assert 0 < handlers.count(load()[unsupported]) < len(lines)


@pytest.mark.parametrize(
    "line",
    [
        "add.rz.f16 r, r, r",
        "add.sat.u32 r, r, r",
        "mul.wide.u64 r, r, r",
        "atom.min.f32 r, [r], r",
        "cvt.rs.f16x2.f32 r, r, r, r",
        "cvt.s32.f32 r, r",
        "fma.rn.oob.f16 r, r, r, r",
        "vabsdiff4.s32.s32.s32 r, r, r, r",
        "cp.async.ca.shared.global [r], [r], 32",
    ],
)
def test_a_form_with_another_meaning_is_refused(line):
    assert load()[unsupported] in [op.handler for op in program([line]).code]
