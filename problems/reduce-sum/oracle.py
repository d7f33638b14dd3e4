from grader.oracle import Case, Cost, Exact, Rounded

# Sums of these round. They are kept short, so that the tolerance stays far below any one element.
FRACTIONS = {"fractions": (0.5, 2), "all negative": (-1000, -500), "huge": (1e30, 2e30)}


def example():
    return Case("digits", N=6)


def small_cases():
    sizes = [1, 2, 3, 4, 5, 7, 31, 32, 33, 63, 65, 255, 256, 257, 513, 1023, 1024, 1025, 2049, 4099]
    sizes += [33_001]  # several blocks, even of 16,384 elements each: a GPU worker simulates no large case
    rounded = [Case("fractions", N=6), *(Case(label, N=30) for label in FRACTIONS)]
    return [Case(N=n) for n in sizes] + rounded + [Case("all equal", N=1500)]


def large_cases():
    # The last one has more blocks of 1024 than one such block has threads.
    return [Case(N=2**17 + 2), Case(N=2**18), Case(N=2**20 + 1031)]


def timed_cases(scale):
    return [Case(N=int(n * scale)) for n in (100_000_007, 2**27)]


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
    if case.label in FRACTIONS:
        x = given.input.astype("float64")
        return {"output": Rounded(x.sum(), steps=case["N"], magnitude=abs(x).sum())}
    return {"output": Exact(given.input.sum())}


def cost(case):
    return Cost(bytes=4 * case["N"] + 4, flops=case["N"] - 1)
