from grader.oracle import Case, Cost, Exact

RANGES = {"": (-100, 100), "all negative": (-1000, -1), "huge": (-1e37, 1e37), "tiny": (1e-30, 2e-30)}


def example():
    return Case("whole numbers", N=5)


def small_cases():
    sizes = [1, 2, 3, 4, 5, 7, 31, 32, 33, 255, 256, 257, 1023, 1024, 1025, 4099]
    return [Case(N=n) for n in sizes] + [Case(label, N=130) for label in RANGES if label]


def large_cases():
    # The last one outruns a grid of 1024 blocks of 1024 threads.
    return [Case(N=2**17 + 2), Case(N=2**18), Case(N=2**20 + 1031)]


def timed_cases(scale):
    return [Case(N=int(n * scale)) for n in (2**25, 50_000_017)]


def inputs(case, draw):
    n = case["N"]
    if case.label == "whole numbers":
        return {"A": draw.integers(n, -9, 10), "B": draw.integers(n, -9, 10)}
    return {"A": draw.uniform(n, *RANGES[case.label]), "B": draw.uniform(n, *RANGES[case.label])}


def expected(case, given, xp):
    # IEEE 754 fixes the result of one addition, so float32 gives the exact answer.
    return {"C": Exact(given.A + given.B)}


def cost(case):
    return Cost(bytes=12 * case["N"], flops=case["N"])
