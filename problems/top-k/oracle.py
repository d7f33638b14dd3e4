from grader.oracle import Case, Exact, Rule

INFINITY = float("inf")


def example():
    return Case("digits", N=8, k=3)


def small_cases():
    sizes = [(1, 1), (3, 3), (4, 1), (5, 4), (31, 5), (33, 32), (1025, 33), (5003, 7), (1030, 1024)]
    hostile = ("digits", "all equal", "all negative", "ascending", "infinite")
    cases = [Case(N=n, k=k) for n, k in sizes] + [Case(label, N=1502, k=6) for label in hostile]
    # With no ties to spare, a lost update of their count shows.
    return [*cases, Case("all equal", N=70, k=69)]


def large_cases():
    return [Case("ascending", N=20_001, k=5), Case(N=2**17 + 3, k=12)]


def timed_cases(scale):
    return [Case(N=int(100_000_007 * scale), k=50), Case(N=int(2**27 * scale), k=1000)]


def miniature(case):
    return Case(N=2**19, k=8)


def inputs(case, draw):
    n = case["N"]
    if case.label == "digits":
        return {"scores": draw.integers(n, 0, 10)}
    if case.label == "infinite":
        scores = draw.xp.full(n, -INFINITY)
        scores[draw.permutation(n)[:3]] = [INFINITY, 0, -1]
        return {"scores": scores}
    if case.label == "all equal":
        return {"scores": draw.uniform(1).repeat(n)}
    if case.label == "all negative":
        return {"scores": draw.uniform(n, -9, -1)}
    scores = draw.uniform(n, -8, 8) * draw.uniform(n)  # thin tails, so that the largest seldom tie
    return {"scores": draw.xp.sort(scores) if case.label == "ascending" else scores}


def expected(case, given, xp):
    best = xp.argsort(-given.scores, kind="stable")[: case["k"]]
    return {"threshold": Exact(given.scores[best[-1:]]), "indices": best}


def check(case, given, result, xp):
    indices = result.indices
    yield Rule("indices", (indices >= 0) & (indices < case["N"]), "be an index of `scores`")
    yield Rule("indices", (indices[:, None] == indices).sum(axis=1) == 1, "appear only once")
    left_out = given.scores.copy()
    left_out[indices] = -INFINITY
    yield Rule("indices", given.scores[indices] >= left_out.max(), "name a score that none left out exceeds")


def certificate(case, given, result, draw):
    for rule in check(case, given, result, draw.xp):
        yield rule.holds
        if not rule.holds.all():
            return
    yield given.scores[result.indices].min() == result.threshold
