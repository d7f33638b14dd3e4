from itertools import product

from tests.hardware.form import plain, snippet, spellings

INTEGER = "{u8|s8|u16|s16|u32|s32|u64|s64}"
WIDE = "{u16|s16|u32|s32|u64|s64}"
ROUNDING, WHOLE = "{rn|rz|rm|rp}", "{rni|rzi|rmi|rpi}"


def _cvt(pattern, sources="T", **options):
    return plain("cvt." + pattern, "U", sources, **options)


def _holds(target, source):
    spare = int(target[1:]) - int(source[1:])
    return spare >= 0 if target[0] == source[0] else target[0] == "s" and spare > 0


def integers():
    yield from _cvt(f"{INTEGER}.{INTEGER}")
    for target, source in product(spellings(INTEGER), repeat=2):
        if not _holds(target, source):
            yield from _cvt(f"sat.{target}.{source}")
    yield from plain("cvt.{s8|u8|s16|u16}.{s8|s32}", "b32", "b32")  # into a wider register
    yield from plain("cvt.pack.sat.{u16|s16}.s32", "b32")
    for type in spellings("{u8|s8|u4|s4|u2|s2}"):
        yield snippet(f"cvt.pack.sat.{type}.s32.b32 d, a, b, c", "b32", "s32 s32 b32")


def integers_and_floats():
    yield from _cvt(f"{WHOLE}.{{u32|s32|u64|s64}}.{{f32|f64}}")
    yield from _cvt("{rni|rzi}.{u8|s8|u16|s16}.{f32|f64|f16}")
    yield from _cvt(f"{{rzi|rmi}}.{WIDE}.bf16")
    yield from _cvt("{rzi|rpi}.{u32|s32|u64|s64}.f16")
    yield from _cvt("{rmi|rpi}.ftz.s32.f32")
    yield from _cvt(f"{ROUNDING}.{{f32|f16|bf16}}.{{u32|s32|u64|s64}}")
    yield from _cvt(f"{ROUNDING}.f64.{{u64|s64}}")
    yield from _cvt("rn.{f32|f64|f16}.{u8|s8|u16|s16}")
    yield from _cvt("rn.{f64.u32|f64.s32|bf16.s16|sat.f32.s32}")


def floats():
    yield from _cvt(f"{WHOLE}.{{f32.f32|ftz.f32.f32|f16.f16|bf16.bf16}}")
    yield from _cvt(f"{WHOLE}.f64.f64", any_nan=True)
    yield from _cvt("{sat.f32.f32|ftz.sat.f32.f32|sat.f64.f64|sat.f16.f16|rn.sat.f16.f32|ftz.f32.f32}")
    yield from _cvt("{f32.f16|f32.bf16|f32.f32|ftz.f32.f16|ftz.f32.bf16|sat.f32.f16}")
    yield from _cvt("{f64.f32|ftz.f64.f32|f64.f16|f64.bf16}", any_nan=True)
    yield from _cvt(f"{ROUNDING}.{{f32|ftz.f32|f16|bf16}}.f64", any_nan=True)
    yield from _cvt(f"{ROUNDING}.{{f16.f32|ftz.f16.f32|bf16.f32|bf16.f16|f16.bf16}}")
    yield from _cvt("{rn|rz}{.relu|.satfinite|.relu.satfinite}.{f16|bf16}.f32")
    yield from _cvt("{rn|rz}{|.relu}{|.satfinite}.{f16x2|bf16x2}.f32", "T T")
    yield from _cvt("{rna|rna.satfinite|rn|rz|rn.relu}.tf32.f32")
    yield from _cvt("rn.satfinite{|.relu}.{e4m3x2|e5m2x2}.f32", "T T")
    yield from _cvt("rn.satfinite{|.relu}.{e4m3x2|e5m2x2}.f16x2")
    yield from _cvt("rn{|.relu}.f16x2.{e4m3x2|e5m2x2}")


FORMS = [*integers(), *integers_and_floats(), *floats()]
