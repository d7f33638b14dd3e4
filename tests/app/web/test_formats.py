import pytest

from app.web.formats import duration, speed


@pytest.mark.parametrize(
    ("microseconds", "text"),
    [(3.7, "3.70 µs"), (9.999, "10.0 µs"), (99.96, "100 µs"), (999.7, "1.00 ms"), (2.5e6, "2.50 s")],
)
def test_a_duration_has_three_digits(microseconds, text):
    assert duration(microseconds) == text


@pytest.mark.parametrize(("ratio", "text"), [(1, "1.00"), (0.0456, "0.046"), (0.0004, "0.00040")])
def test_a_slow_kernel_s_speed_is_not_rounded_away(ratio, text):
    assert speed(ratio) == text + "\N{MULTIPLICATION SIGN}"
