from tests.hardware.form import Bound, plain

ROUNDING = "{rn|rz|rm|rp}"
HALVES, BRAINS = "{f16|f16x2}", "{bf16|bf16x2}"


def arithmetic():
    for names, sources in (("{add|sub|mul}", "T T"), ("fma", "T T T")):
        yield from plain(f"{names}.{ROUNDING}{{|.ftz}}.f32", sources=sources)
        yield from plain(f"{names}.rn{{|.ftz}}.sat.f32", sources=sources)
        yield from plain(f"{names}.{ROUNDING}.f64", sources=sources, any_nan=True)
        yield from plain(f"{names}.rn{{|.ftz|.sat}}.{HALVES}", sources=sources)
        yield from plain(f"{names}.rn.{BRAINS}", sources=sources)
    yield from plain("{add|sub|mul}.{f32|f16}")
    yield from plain("mad.rn.f32", sources="T T T")
    yield from plain("fma.rn.relu.{f16|f16x2|bf16|bf16x2}", sources="T T T")
    yield from plain("{min|max}{|.ftz}{|.NaN}{|.xorsign.abs}.{f32|f16|f16x2}")
    yield from plain("{min|max}{|.NaN}{|.xorsign.abs}." + BRAINS)
    yield from plain("{min|max}.f64", any_nan=True)
    yield from plain("{neg|abs}.{f32|ftz.f32|f64|f16|ftz.f16|f16x2|bf16|bf16x2}", sources="T", any_nan=True)
    yield from plain("copysign.{f32|f64}")


def functions():
    for names, sources in (("div", "T T"), ("{rcp|sqrt}", "T")):
        yield from plain(f"{names}.{ROUNDING}{{|.ftz}}.f32", sources=sources)
        yield from plain(f"{names}.{ROUNDING}.f64", sources=sources, any_nan=True)


def approximations():
    """A relative bound in the PTX manual is from the exact result, which the simulator has to round."""
    half_ulp = 2**-24
    yield from plain("div.{approx|full}{|.ftz}.f32", bound=Bound(ulps=2))
    yield from plain("{sin|cos}.approx{|.ftz}.f32", sources="angle", bound=Bound(absolute=2**-20.5))
    for pattern, bound in {
        "rcp.approx{|.ftz}.f32": Bound(ulps=1),
        "sqrt.approx{|.ftz}.f32": Bound(relative=2**-23 + half_ulp),
        "rsqrt.approx{|.ftz}.f32": Bound(relative=2**-22.9 + half_ulp),
        "ex2.approx{|.ftz}.f32": Bound(ulps=2),
        "lg2.approx{|.ftz}.f32": Bound(relative=2**-22 + half_ulp, absolute=2**-22),
        "tanh.approx.f32": Bound(relative=2**-11),
        "tanh.approx." + HALVES: Bound(ulps=1, absolute=2**-10.987),
        "tanh.approx." + BRAINS: Bound(ulps=1),
        "ex2.approx." + HALVES: Bound(ulps=1),
        "ex2.approx.ftz." + BRAINS: Bound(ulps=1),
        "{rcp|rsqrt}.approx.ftz.f64": Bound(ulps=2**32),  # one in the upper word
        "rsqrt.approx.f64": Bound(ulps=1),
    }.items():
        yield from plain(pattern, sources="T", bound=bound, any_nan=pattern.endswith("f64"))


FORMS = [*arithmetic(), *functions(), *approximations()]
