from grader.oracle import Case, Exact

RANGES = {"": (-100, 100), "all negative": (-1000, -1), "huge": (-1e37, 1e37)}


def example():
    return Case("whole numbers", rows=2, cols=3)


def small_cases():
    shapes = [
        (1, 1), (1, 5), (5, 1), (2, 2), (2, 3), (3, 2), (4, 4), (5, 7), (16, 16), (17, 15), (31, 33),
        (32, 32), (33, 31), (3, 1025), (1023, 4), (64, 64), (65, 63), (36, 132),
    ]  # fmt: skip
    hostile = [Case(label, rows=9, cols=14) for label in RANGES if label]
    return [Case(rows=rows, cols=cols) for rows, cols in shapes] + hostile


def large_cases():
    return [Case(rows=r, cols=c) for r, c in [(2, 66_001), (66_001, 3), (384, 512), (601, 451)]]


def timed_cases(scale):
    side = scale**0.5
    return [Case(rows=int(r * side), cols=int(c * side)) for r, c in [(6001, 9003), (8192, 8192)]]


def inputs(case, draw):
    shape = case["rows"], case["cols"]
    if case.label == "whole numbers":
        return {"input": draw.permutation(shape[0] * shape[1]) + 1}
    return {"input": draw.uniform(shape, *RANGES[case.label])}


def expected(case, given, xp):
    return {"output": Exact(given.input.T)}
