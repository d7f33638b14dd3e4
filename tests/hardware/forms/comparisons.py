from tests.hardware.form import plain, snippet

FLOAT_TESTS = "{eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan}"


def comparisons():
    yield from plain("setp.{eq|ne|lt|le|gt|ge}.{u16|s16|u32|s32|u64|s64}", "pred")
    yield from plain("setp.{lo|ls|hi|hs}.u32", "pred")
    yield from plain("setp.{eq|ne}.{b16|b32|b64}", "pred")
    yield from plain(f"setp.{FLOAT_TESTS}.{{f32|ftz.f32|f64|f16|bf16}}", "pred")
    yield from plain("setp.{lt|geu}.{f32|f16x2|ftz.f16x2|bf16x2}", "pred pred")
    yield from plain("setp.lt.{and|or|xor}.{s32|f32|f16x2}", "pred pred", "T T pred")
    yield snippet("setp.lt.and.s32 d, a, b, !c", "pred", "s32 s32 pred")
    yield snippet("mov.pred d, c; mov.pred e, c; @d setp.lt.s32 d|e, a, b", "pred pred", "s32 s32 pred")
    yield from plain("set.{lt|eq}.{u32|s32|f32}.{u16|s32|u64|f32|f64}", "U")
    yield from plain("set.gtu{|.ftz}.{u16|u32|f16}.f16", "U")
    yield from plain("set.le.{f16|bf16}.{s32|f32}", "U")
    yield from plain("set.{lt|neu}.{u32.f16x2|f16x2.f16x2|u32.bf16x2|bf16x2.bf16x2|u32.bf16}", "U")
    yield from plain("set.lt.xor.u32.s32", "U", "T T pred")
    yield from plain("testp.{finite|infinite|number|notanumber|normal|subnormal}.{f32|f64}", "pred", "T")


def selections():
    yield from plain("selp.{b16|s32|u64|f32|f64}", sources="T T pred")
    yield from plain("slct.{b16|f32|u64}.{s32|f32}", "U", "U U T")
    yield from plain("slct.ftz.b32.f32", "U", "U U T")


FORMS = [*comparisons(), *selections()]
