from tests.hardware.form import plain, snippet, spellings

INTEGER = "{u16|s16|u32|s32|u64|s64}"
BITS = "{b16|b32|b64}"
WORDS = "{u32|s32|u64|s64}"


def arithmetic():
    yield from plain("{add|sub|mul.lo|mul.hi|div|rem|min|max}." + INTEGER)
    yield from plain("{add.sat|sub.sat|min.relu|max.relu|mul24.lo|mul24.hi}.s32")
    yield from plain("mul24.{lo|hi}.u32")
    yield from plain("{add|min|max}.{u16x2|s16x2}")
    yield from plain("{min|max}.relu.s16x2")
    yield from plain("{mad.lo|mad.hi|sad}." + INTEGER, sources="T T T")
    yield from plain("{mad.hi.sat|mad24.hi.sat}.s32", sources="T T T")
    yield from plain("{mad24.lo|mad24.hi}.{u32|s32}", sources="T T T")
    yield from plain("{dp4a|dp2a.lo|dp2a.hi}.{u32|s32}.{u32|s32}", sources="T T T")
    yield from plain("vabsdiff{2|4}.u32.u32.u32{|.add}", "b32", "b32 b32 b32")
    yield from plain("mul.wide.{u16|s16|u32|s32}", "W")
    yield from plain("mad.wide.{u16|s16|u32|s32}", "W", "T T W")
    yield from plain("{neg|abs}.{s16|s32|s64}", sources="T")


def carry_chains():
    for type in spellings(WORDS):
        kinds = f"{type} {type}", f"{type} {type} {type} {type}"
        for name in ("add", "sub"):
            code = f"{name}.cc.{type} d, a, b; {name}c.cc.{type} d, c, x; {name}c.{type} e, 0, 0"
            yield snippet(code, *kinds)
        for part in ("lo", "hi"):
            code = f"mad.{part}.cc.{type} d, a, b, c; madc.{part}.cc.{type} d, a, x, d; addc.{type} e, 0, 0"
            yield snippet(code, *kinds)
    yield snippet("sub.cc.u32 d, a, b; addc.u32 e, 0, 0", "u32 u32", "u32 u32")


def logic():
    yield from plain("{and|or|xor}.{pred|b16|b32|b64}")
    yield from plain("{not.pred|not.b16|not.b32|not.b64|cnot.b16|cnot.b32|cnot.b64}", sources="T")
    yield from plain("{shl|shr}." + BITS, sources="T shift")
    yield from plain("shr." + INTEGER, sources="T shift")
    for table in (0x96, 0xE8, 0xCA, 0x1B):
        yield snippet(f"lop3.b32 d, a, b, c, {table}", "b32", "b32 b32 b32")


def bit_fields():
    yield from plain("{popc|clz}.{b32|b64}", "u32", "T")
    yield from plain("brev.{b32|b64}", sources="T")
    yield from plain("bfind{|.shiftamt}." + WORDS, "u32", "T")
    yield from plain("bfe." + WORDS, sources="T position position")
    yield from plain("bfi.{b32|b64}", sources="T T position position")
    yield from plain("prmt.b32{|.f4e|.b4e|.rc8|.ecl|.ecr|.rc16}", "b32", "b32 b32 b32")
    yield from plain("shf.{l|r}.{clamp|wrap}.b32", sources="T T shift")
    yield from plain("fns.b32", sources="T lane nth")
    yield from plain("bmsk.{clamp|wrap}.b32", sources="shift shift")
    yield from plain("szext.{clamp|wrap}.{u32|s32}", sources="T shift")


def moves():
    yield from plain("mov.{pred|b16|b32|b64|f32|f64}", sources="T")
    yield snippet("mov.b64 d, {a, b}", "b64", "b32 b32")
    yield snippet("mov.b64 d, {a, b, c, x}", "b64", "b16 b16 b16 b16")
    yield snippet("mov.b32 {d, e}, a", "b16 b16", "b32")
    yield snippet("mov.b64 {_, d, _, e}, a", "b16 b16", "b64")
    yield snippet("mov.f32 d, 0.1; mov.f64 e, 0d3FF8000000000001", "f32 f64")
    for name in spellings("%lanemask_{eq|lt|le|gt|ge}"):
        yield snippet(f"mov.u32 d, {name}", "u32")


FORMS = [*arithmetic(), *carry_chains(), *logic(), *bit_fields(), *moves()]
