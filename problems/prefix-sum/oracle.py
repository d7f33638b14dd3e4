from grader.oracle import Case, Cost, Exact, Rounded

# Sums of these round. They are kept short, so that the tolerance stays far below any one element.
FRACTIONS = {"fractions": (0.5, 2), "all negative": (-1000, -500), "huge": (1e30, 2e30)}


def example():
    return Case("digits", N=6)


def small_cases():
    sizes = [1, 2, 3, 4, 5, 7, 31, 32, 33, 63, 65, 255, 256, 257, 513, 1023, 1024, 1025, 2049, 4099]
    sizes += [8195]  # three tiles of 4096: a GPU worker simulates no large case
    rounded = [Case("fractions", N=6), *(Case(label, N=30) for label in FRACTIONS)]
    return [Case(N=n) for n in sizes] + rounded + [Case("all equal", N=1500)]


def large_cases():
    # The last one has more blocks of 1024 than one such block has threads.
    return [Case(N=2**17), Case(N=2**20 + 1031)]


def timed_cases(scale):
    return [Case(N=int(n * scale)) for n in (50_000_017, 2**26)]


def inputs(case, draw):
    n = case["N"]
    if case.label in FRACTIONS:
        return {"input": draw.uniform(n, *FRACTIONS[case.label])}
    if case.label == "digits":
        return {"input": draw.integers(n, 1, 10)}
    if case.label == "all equal":
        return {"input": draw.integers(1, 1, 1000).repeat(n)}
    return {"input": draw.summands(n)}


def expected(case, given, xp):
    x = given.input.astype("float64")
    if case.label in FRACTIONS:
        return {"output": Rounded(x.cumsum(), steps=case["N"], magnitude=abs(x).cumsum())}
    return {"output": Exact(x.cumsum())}


def certificate(case, given, result, draw):
    """By induction. The timed inputs are whole numbers, so float32 adds them exactly."""
    yield result.output[:1] == given.input[:1]
    yield result.output[1:] == result.output[:-1] + given.input[1:]


def cost(case):
    return Cost(bytes=8 * case["N"], flops=case["N"] - 1)
