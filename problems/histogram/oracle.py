import numpy as np

from grader.oracle import Case


def example():
    return Case(N=8, num_bins=4)


def small_cases():
    sizes = [
        (1, 1), (1, 4), (3, 2), (4, 7), (5, 3), (7, 33), (31, 5), (32, 32), (33, 10), (255, 256),
        (256, 100), (257, 16), (40, 257), (1023, 1000), (1024, 1024), (1025, 1), (3, 1024), (4099, 300),
        (33_001, 8),  # several blocks, even of 16,384 values each: a GPU worker simulates no large case
    ]  # fmt: skip
    hostile = [Case("all equal", N=1500, num_bins=64), Case("skewed", N=2050, num_bins=1023)]
    return [Case(N=n, num_bins=bins) for n, bins in sizes] + hostile


def large_cases():
    return [
        Case("all equal", N=2**17 + 2, num_bins=256),  # overflows a 16-bit counter
        Case("sorted", N=2**18, num_bins=1024),
        Case("skewed", N=400_009, num_bins=1000),
    ]


def timed_cases(scale):
    return [
        Case(N=int(3 * 2**25 * scale), num_bins=256),
        Case("skewed", N=int(110_000_021 * scale), num_bins=1000),
    ]


def inputs(case, draw):
    n, bins = case["N"], case["num_bins"]
    if case.label == "all equal":
        return {"input": draw.integers(1, 0, bins).repeat(n)}
    if case.label == "skewed":
        # Zipf's law: the commonest value takes about a third. The seed decides which one that is.
        shares = np.ceil(6000 / np.arange(1, bins + 1) ** 1.4).astype(int)
        return {"input": draw.choice(n, draw.permutation(bins).repeat(shares))}
    values = draw.integers(n, 0, bins)
    return {"input": np.sort(values) if case.label == "sorted" else values}


def expected(case, given, xp):
    return {"histogram": xp.bincount(given.input, minlength=case["num_bins"])}


def certificate(case, given, result, draw):
    """Give each bin a random weight, and total the weights both ways. The sums are exact in float64."""
    weights = draw.integers(case["num_bins"], 1, 2**24, "float64")
    yield weights[given.input].sum() == (weights * result.histogram).sum()
