import pytest

from grader.gpu.pace import Pace


@pytest.mark.parametrize(
    ("finished", "could_be_slow"),
    [
        ([(2**20, 10e-6)], False),
        ([(2**20, 5e-3)], True),
        ([(1, 5e-6), (2**20, 10e-6)], False),
        ([(2**19, 5e-3), (2**20, 10e-6)], True),
        ([(2**27, 1.0)], True),
        ([], True),
    ],
    ids=[
        "quick",
        "quadratic",
        "tiny cases say nothing",
        "the worst case counts",
        "near the limit",
        "unknown",
    ],
)
def test_only_code_that_was_quick_before_counts_as_stuck(finished, could_be_slow):
    pace = Pace()
    for size, seconds in finished:
        pace.record(size, seconds)
    assert pace.could_be_slow(2**26) == could_be_slow
