from tests.hardware.form import snippet, spellings

# Each half of the warp, and each third lane, as the members.
_HALF = ".reg .b32 m; and.b32 m, lane, 16; shl.b32 m, 0xFFFF, m;"
_THIRD = ".reg .b32 m; rem.u32 m, lane, 3; shl.b32 m, 0x49249249, m;"
_WHOLE = ".reg .b32 m; mov.b32 m, -1;"
# A predicate that is true in no lane of the first warp, in all of the second, and mixed in the rest.
_MIXED = """.reg .pred p, q; setp.ge.u32 p, t, 64; and.pred p, p, a;
            sub.u32 word, t, 32; setp.lt.or.u32 p, word, 32, p;"""


def shuffles():
    for mode in ("up", "down", "bfly", "idx"):
        for width in (32, 8):
            clamp = (32 - width) << 8 | (0 if mode == "up" else 31)
            yield snippet(f"shfl.sync.{mode}.b32 d|e, a, b, {clamp}, -1", "b32 pred", "b32 shift")
        yield snippet(f"shfl.sync.{mode}.b32 d|e, a, b, c, -1", "b32 pred", "b32 lane b32")
    yield snippet(f"{_HALF} shfl.sync.bfly.b32 d, a, 5, 0x101F, m", "b32", "b32")
    yield snippet(
        """.reg .pred odd; and.b32 word, t, 1; setp.ne.u32 odd, word, 0; @odd bra ODD;
           shfl.sync.bfly.b32 d, a, 1, 31, -1; bra DONE;
           ODD: shfl.sync.bfly.b32 d, b, 3, 31, -1; DONE: bar.warp.sync -1""",
        "b32",
        "b32 b32",
    )


def votes():
    for members in (_WHOLE, _HALF, _THIRD):
        for mode in ("all", "any", "uni"):
            code = f"vote.sync.{mode}.pred d, p, m; vote.sync.{mode}.pred e, !p, m"
            yield snippet(f"{members} {_MIXED} {code}", "pred pred", "pred")
        yield snippet(f"{members} vote.sync.ballot.b32 d, a, m", "b32", "pred")
        yield snippet(f"{members} elect.sync d|e, m", "b32 pred")
        yield snippet(f"{members} match.any.sync.b32 d, a, m", "b32", "few")
        yield snippet(f"{members} mov.b64 wide, {{a, b}}; match.any.sync.b64 d, wide, m", "b32", "few few")
        yield snippet(f"{members} div.u32 word, t, 48; match.all.sync.b32 d|e, word, m", "b32 pred")
        for name in spellings("{add|min|max}.{u32|s32}") + spellings("{and|or|xor}.b32"):
            yield snippet(f"{members} redux.sync.{name} d, a, m", "b32", "b32")
    yield snippet("activemask.b32 d", "b32")


def barriers():
    yield snippet("bar.red.popc.u32 d, 0, a; barrier.red.popc.u32 e, 1, 128, !a", "u32 u32", "pred")
    for mode in ("and", "or"):
        yield snippet(
            f"""{_MIXED} shr.u32 word, t, 5; add.u32 word, word, 1;
                barrier.red.{mode}.pred d, word, 32, p; bar.red.{mode}.pred e, 0, p""",
            "pred pred",
            "pred",
        )
    yield snippet(
        """.reg .pred consumer; setp.ge.u32 consumer, t, 64; mov.b32 d, 0; st.shared.b32 [s], a;
           @!consumer bar.arrive 1, 128; @consumer bar.sync 1, 128; @consumer ld.shared.b32 d, [s+-2048]""",
        "b32",
        "b32",
    )


FORMS = [*shuffles(), *votes(), *barriers()]
