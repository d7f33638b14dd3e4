from grader.oracle import Case, Exact

RANGES = {"": (-100, 100), "all negative": (-1000, -1), "huge": (-1e37, 1e37)}


def example():
    return Case("whole numbers", N=5)


def small_cases():
    sizes = [1, 2, 3, 4, 5, 7, 8, 9, 31, 32, 33, 255, 256, 257, 514, 1023, 1024, 1025, 2050, 4099]
    sizes += [33_001]  # several blocks, even of 16,384 elements each: a GPU worker simulates no large case
    return [Case(N=n) for n in sizes] + [Case(label, N=130) for label in RANGES if label]


def large_cases():
    return [Case(N=2**17 + 2), Case(N=2**18), Case(N=600_011)]


def timed_cases(scale):
    return [Case(N=int(n * scale)) for n in (50_000_017, 2**26)]


def inputs(case, draw):
    if case.label == "whole numbers":
        return {"data": draw.permutation(case["N"]) + 1}
    return {"data": draw.uniform(case["N"], *RANGES[case.label])}


def expected(case, given, xp):
    return {"data": Exact(given.data[::-1])}
