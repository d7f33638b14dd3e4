from tests.hardware.form import snippet, spellings
from tests.hardware.operands import KINDS

_PLACES = {"global": "g", "shared": "s"}
_FILL = "st.global.v2.b64 [g], {a, b}; st.shared.v2.b64 [s], {b, a};"
_READ_BACK = "ld.shared.v2.b64 {d, e}, [s]"
_PAIR = "b64 b64"


def loads_and_stores():
    for space, at in {**_PLACES, "local": "own"}.items():
        start = f".local .align 16 .b8 own[16]; st.{space}.v2.b64 [{at}], {{a, b}};"
        read_back = f"ld.{space}.v2.b64 {{d, e}}, [{at}]"
        for type in spellings("{u|s}{8|16|32}"):
            yield snippet(f"{start} ld.{space}.{type} d, [{at}+4]", "b64", _PAIR)
            yield snippet(f"{start} ld.{space}.v2.{type} {{d, e}}, [{at}+8]", "b32 b32", _PAIR)
            yield snippet(f"{start} ld.{space}.v4.{type} {{word, d, first, e}}, [{at}]", "b32 b32", _PAIR)
        for type in ("b8", "b16", "b32"):
            yield snippet(f"{start} st.{space}.{type} [{at}+4], c; {read_back}", _PAIR, "b64 b64 b32")
            code = f"{start} st.{space}.v4.{type} [{at}], {{c, t, lane, c}}; {read_back}"
            yield snippet(code, _PAIR, "b64 b64 b32")
    yield snippet("sub.u64 wide, from, stride; ld.global.nc.s16 d, [wide]", "b32", "b32")
    yield snippet("ld.param.u64 wide, [inputs]; ldu.global.u32 d, [wide+8]", "b32", "b32")
    yield snippet(
        f"""{_FILL} cvt.u64.u32 wide, s; cvta.shared.u64 wide, wide; ld.volatile.b64 d, [wide+8];
            cvta.to.shared.u64 wide, wide; ld.relaxed.cta.shared.b64 e, [wide]""",
        _PAIR,
        _PAIR,
    )
    for space in ("global", "shared", "local"):
        code = f"cvt.u64.u32 wide, s; cvta.shared.u64 wide, wide; isspacep.{space} e, wide"
        yield snippet(f"isspacep.{space} d, g; {code}", "pred pred")
    yield snippet("getctarank.shared::cluster.u32 d, s", "u32")
    yield snippet(
        f"{_FILL} mapa.shared::cluster.u32 word, s, 0; ld.shared::cluster.b64 d, [word]", "b64", _PAIR
    )
    yield snippet(
        """createpolicy.fractional.L2::evict_last.b64 wide, 0.5; prefetch.global.L2 [g];
           st.global.L2::cache_hint.b32 [g], a, wide; membar.gl; fence.acq_rel.gpu; nanosleep.u32 10;
           ld.global.L2::cache_hint.b32 d, [g], wide""",
        "b32",
        "b32",
    )
    yield snippet(
        """applypriority.global.L2::evict_normal [g0], 128; discard.global.L2 [g0], 128; bar.sync 0;
           prefetchu.L1 [g]; griddepcontrol.wait; pmevent 1; st.global.b32 [g], a; ld.volatile.b32 d, [g]""",
        "b32",
        "b32",
    )


def atomics():
    names = spellings("{add|min|max}.{u32|s32|u64}") + spellings("{min|max}.s64") + ["inc.u32", "dec.u32"]
    names += spellings("{and|or|xor}.{b32|b64}") + spellings("add.{f32|f64|noftz.f16|noftz.bf16}")
    names += spellings("add.noftz.{f16x2|bf16x2}")
    for space, at in _PLACES.items():
        for name in [*names, *spellings("exch.{b32|b64}"), *spellings("cas.{b16|b32|b64}")]:
            kind = name.rpartition(".")[2]
            type, values = KINDS[kind].register, "b, c" if name.startswith("cas") else "b"
            around = f"st.{space}.{type} [{at}], a; {{}}; ld.volatile.{space}.{type} d, [{at}]"
            sources = f"{kind} " * (3 if name.startswith("cas") else 2)
            code = around.format(f"atom.{space}.{name} e, [{at}], {values}")
            yield snippet(code, f"{kind} {kind}", sources, any_nan=kind == "f64")
            if name in names:
                code = around.format(f"red.{space}.{name} [{at}], b")
                yield snippet(code, kind, sources, any_nan=kind == "f64")
        for name in ("add.u32", "max.s32", "xor.b32", "inc.u32"):  # the whole block, on one word
            yield snippet(
                f"""st.{space}.b32 [{at}], 0; bar.sync 0;
                    atom.acq_rel.cta.{space}.{name} word, [{at}0], {100 if name == "inc.u32" else "a"};
                    bar.sync 0; ld.volatile.{space}.b32 d, [{at}0]""",
                "b32",
                "b32",
            )


def wide_atomics():
    for name in ["add.v2.f32", *spellings("{add|min|max}.noftz.v2.{f16|bf16|f16x2|bf16x2}")]:
        kind = name.rpartition(".")[2]
        vector = f"v2.{KINDS[kind].register}"
        yield snippet(
            f"""st.global.{vector} [g], {{a, b}}; atom.global.{name} {{d, e}}, [g], {{b, a}};
                ld.volatile.global.{KINDS[kind].register} d, [g]""",
            f"{kind} {kind}",
            f"{kind} {kind}",
        )
    read_back = "ld.volatile.global.v2.b64 {d, e}, [g]"
    start = "st.global.v4.b32 [g], {a, b, b, a};"
    yield snippet(f"{start} red.global.add.v4.f32 [g], {{a, a, b, b}}; {read_back}", _PAIR, "f32 f32")
    code = f"{start} red.global.add.noftz.v8.f16 [g], {{c, x, x, c, c, c, x, x}}; {read_back}"
    yield snippet(code, _PAIR, "f16x2 f16x2 f16 f16")
    start = ".reg .b128 p, q, r; mov.b128 p, {a, b}; mov.b128 q, {c, x}; st.relaxed.gpu.global.b128 [g], p;"
    for code in ("exch.b128 r, [g], q", "cas.b128 r, [g], p, q", "cas.b128 r, [g], q, r"):
        yield snippet(
            f"""{start} mov.b128 r, {{b, a}}; atom.global.{code}; mov.b128 {{d, wide}}, r;
                ld.relaxed.gpu.global.b128 r, [g]; mov.b128 {{wide, e}}, r""",
            _PAIR,
            "b64 b64 b64 b64",
        )


def async_copies():
    copy = "cp.async.ca.shared.global [s], [g]"
    for size in (4, 8, 16):
        yield snippet(f"{_FILL} {copy}, {size}; cp.async.wait_all; {_READ_BACK}", _PAIR, _PAIR)
        code = f"rem.u32 word, t, {size + 1}; {copy}, {size}, word; cp.async.wait_all"
        yield snippet(f"{_FILL} {code}; {_READ_BACK}", _PAIR, _PAIR)
    code = "cp.async.cg.shared.global.L2::128B [s], [g], 16, c; cp.async.commit_group; cp.async.wait_group 0"
    yield snippet(f"{_FILL} {code}; {_READ_BACK}", _PAIR, "b64 b64 pred")
    yield snippet(
        f"""{_FILL} {copy}, 8; cp.async.commit_group; cp.async.ca.shared.global [s+8], [g+8], 8;
            cp.async.commit_group; cp.async.wait_group 1; ld.shared.b64 d, [s];
            cp.async.wait_group 0; ld.shared.b64 e, [s+8]""",
        _PAIR,
        _PAIR,
    )
    yield snippet(
        f"""{_FILL} fence.proxy.async; cp.async.bulk.global.shared::cta.bulk_group [g], [s], 16;
            cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;
            ld.volatile.global.v2.b64 {{d, e}}, [g]""",
        _PAIR,
        _PAIR,
    )


def mbarriers():
    """Each thread has a barrier of its own, after its data, except where the block shares one."""

    def start(count):
        return f".reg .pred done; .reg .b64 token; mbarrier.init.shared.b64 [s+16], {count};"

    arrive = "mbarrier.arrive.shared.b64 token, [s+16]"
    test = "mbarrier.test_wait.shared.b64 {}, [s+16], token;"
    wait = "WAIT: mbarrier.try_wait.parity.shared.b64 done, [s+16], 0; @!done bra WAIT;"
    end = "mbarrier.inval.shared.b64 [s+16]"
    for count, first, second in (
        (2, arrive, arrive),
        (5, f"{arrive}, 2", f"{arrive}, 3"),
        (3, arrive, arrive),
        (2, f"mbarrier.arrive_drop.shared.b64 token, [s+16]; {arrive}", arrive),
        (
            1,
            "mbarrier.arrive.expect_tx.shared.b64 token, [s+16], 48",
            "mbarrier.complete_tx.relaxed.cta.shared.b64 [s+16], 48",
        ),
        (1, f"mbarrier.expect_tx.relaxed.cta.shared.b64 [s+16], 16; {arrive}", "nanosleep.u32 0"),
    ):
        yield snippet(
            f"{start(count)} {first}; {test.format('d')} {second}; {test.format('e')} {end}", "pred pred"
        )
    yield snippet(
        f"""{start(9)} add.u32 word, a, 1; mbarrier.arrive.noComplete.shared.b64 token, [s+16], word;
            mbarrier.pending_count.b64 d, token; mbarrier.arrive.noComplete.shared.b64 token, [s+16], 1;
            mbarrier.pending_count.b64 e, token""",
        "u32 u32",
        "few",
    )
    parity = "mbarrier.test_wait.parity.shared.b64"
    yield snippet(f"{start(1)} {parity} d, [s+16], 1; {parity} e, [s+16], 0", "pred pred")
    for copy in (
        "cp.async.ca.shared.global [s], [g], 16; cp.async.mbarrier.arrive.noinc.shared.b64 [s+16]",
        f"cp.async.ca.shared.global [s], [g], 16; cp.async.mbarrier.arrive.shared.b64 [s+16]; {arrive}",
        """fence.proxy.async; mbarrier.arrive.expect_tx.shared.b64 token, [s+16], 16;
           cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [s], [g], 16, [s+16]""",
    ):
        yield snippet(f"{start(1)} {_FILL} {copy}; {wait} {_READ_BACK}", _PAIR, _PAIR)
    yield snippet(
        f"""{start(128)} bar.sync 0; st.shared.b32 [s], a; mbarrier.arrive.shared.b64 token, [s0+16];
            WAIT: mbarrier.try_wait.shared.b64 done, [s0+16], token; @!done bra WAIT;
            xor.b32 word, t, 97; mad.lo.u32 word, word, 32, s0; ld.shared.b32 d, [word]""",
        "b32",
        "b32",
    )


FORMS = [*loads_and_stores(), *atomics(), *wide_atomics(), *async_copies(), *mbarriers()]
