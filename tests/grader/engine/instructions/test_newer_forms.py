"""Forms that came after sm_90, each held to the recorded instruction that PTX defines it by."""

import pytest

from tests.hardware.form import snippet
from tests.hardware.replay import simulate

CASES = 256


@pytest.mark.parametrize("name", ["add.rn", "sub.rm", "mul.rp.ftz", "fma.rz"])
def test_a_pair_of_floats_is_two_floats(name):
    third, low, high = (", p", ", a", ", b") if name.startswith("fma") else ("", "", "")
    paired = f""".reg .b64 p, q; mov.b64 p, {{a, b}}; mov.b64 q, {{c, x}};
                 {name}.f32x2 p, p, q{third}; mov.b64 {{d, e}}, p"""
    apart = f"{name}.f32 d, a, c{low}; {name}.f32 e, b, x{high}"
    ours, expected = (simulate(snippet(code, "f32 f32", "f32 " * 4), CASES) for code in (paired, apart))
    assert [each.tolist() for each in ours] == [each.tolist() for each in expected]


@pytest.mark.parametrize("name", ["min", "max.NaN", "max.ftz"])
def test_the_extreme_of_three_is_that_of_two_and_two(name):
    code = f"{name}.f32 d, a, b, c; {name}.f32 e, a, b; {name}.f32 e, e, c"
    at_once, in_turn = simulate(snippet(code, "f32 f32", "f32 " * 3), CASES)
    assert at_once.tolist() == in_turn.tolist()
