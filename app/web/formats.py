"""Numbers as people read them."""


def duration(microseconds: float) -> str:
    for unit, size in (("s", 1e6), ("ms", 1e3)):
        if microseconds >= size * 0.9995:
            return f"{_three_digits(microseconds / size)} {unit}"
    return f"{_three_digits(microseconds)} µs"


def speed(ratio: float) -> str:
    """A very slow kernel must not read as 0.00."""
    return f"{ratio:.{2 if ratio >= 0.1 else 3 if ratio >= 0.01 else 5}f}\N{MULTIPLICATION SIGN}"


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def sizes(values: dict[str, float]) -> str:
    return ", ".join(f"{name} = {value:,}" for name, value in values.items())


def _three_digits(value: float) -> str:
    return f"{value:.{0 if value >= 99.95 else 1 if value >= 9.995 else 2}f}"
