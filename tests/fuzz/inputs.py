"""Wild PTX: real modules with changes made at random, and kernels put together from every known form."""

import re

from tests.hardware.form import HEADER
from tests.hardware.recording import FAMILIES

_EDGES = [0, 1, 2, 3, 4, 7, 8, 15, 16, 31, 32, 33, 63, 64, 127, 128, 255, 1024, 4092, 4096, 65536]
_EDGES += [2**bits + step for bits in (20, 23, 24, 31, 32, 39, 40, 48, 62, 63, 64) for step in (-16, -1, 0)]
_TOKEN = re.compile(r"[%$\w]+(?:::\w+)*|\S")
_NUMBER = re.compile(r"(?<![\w%$])-?\d+\b")
_NAME = re.compile(r"(?<![\w.:%$])[%$A-Za-z_][\w$]*(?![\w.$:])")
_MODIFIER = re.compile(r"\.[\w:]+")
_JUNK = [*'{}()[],;|!@+-<>=.:"\n\0é', "/*", "//", "_", "{}", "()", "[]", "0f7F800000", "1e999", "0x", "09"]
_JUNK += ["9" * 5000, "{" * 100, " " * 5000, "[1]" * 40, "%tid.w", "%clock64", "WARP_SZ", "generic("]


def number(random):
    return str(random.choice(_EDGES) * random.choice((1, 1, 1, -1)))


def _replace(random, text, pattern, replacement):
    start = random.randrange(len(text) + 1)
    found = pattern.search(text, start) or pattern.search(text)
    return text[: found.start()] + replacement + text[found.end() :] if found else text


def _another(random, text, pattern):
    found = pattern.search(text, random.randrange(len(text) + 1))
    return _replace(random, text, pattern, found[0]) if found else text


def _move_line(random, text):
    """Drops one, copies one elsewhere, or both."""
    lines = text.split("\n")
    index = random.randrange(len(lines))
    line = lines.pop(index) if random.random() < 0.6 else lines[index]
    if random.random() < 0.6:
        lines.insert(random.randrange(len(lines) + 1), line)
    return "\n".join(lines)


_CHANGES = {
    (lambda random, text: _replace(random, text, _NUMBER, number(random))): 8,
    (lambda random, text: _another(random, text, _NAME)): 6,
    (lambda random, text: _replace(random, text, _NAME, number(random))): 2,
    (lambda random, text: _another(random, text, _MODIFIER)): 2,
    (lambda random, text: _replace(random, text, _MODIFIER, "")): 1,
    (lambda random, text: _replace(random, text, _TOKEN, "")): 1,
    (lambda random, text: _replace(random, text, _TOKEN, random.choice(_JUNK))): 1,
    _move_line: 4,
}


def changed(random, text, times):
    for change in random.choices(list(_CHANGES), list(_CHANGES.values()), k=times):
        text = change(random, text)
    return text


# What the forms lack: jumps, calls, frames, barriers with counts, and copies of any size.
_CONTROL = [
    "setp.lt.u32 p, lane, N; @p bra L;",
    "setp.ne.u32 p, t, N; @!p bra L;",
    "add.u32 first, first, 1; setp.lt.u32 p, first, 5; @p bra L;",
    "ld.volatile.global.u32 word, [g0]; setp.eq.u32 p, word, N; @p bra L;",
    "setp.gt.u32 p, t, N; @p exit;",
    "setp.gt.u32 p, lane, N; @p ret;",
    "table: .branchtargets L, L, L; brx.idx R, table;",
    "bar.sync R;",
    "bar.sync 1, R;",
    "bar.arrive 1, R;",
    "bar.red.popc.u32 d, 2, R, p;",
    "bar.warp.sync R;",
    "shfl.sync.idx.b32 d|p, R, R, R, R;",
    "redux.sync.add.u32 d, R, R;",
    "add.u64 R, R, N;",
    "mov.u64 R, frame; st.local.u64 [R+N], R;",
    "st.local.u64 [frame+N], R;",
    "ld.param.u64 R, [data+N];",
    "ld.const.u32 R, [table_of+N];",
    "st.v4.b64 [R], {a, b, c, x};",
    "st.shared.v2.b8 [dynamic+N], {a, b};",
    "atom.add.u64 d, [R+N], R;",
    "cp.async.ca.shared.global [R], [R], 16, R; cp.async.wait_all;",
    "cp.async.ca.shared.global [s], [g], 4; cp.async.commit_group;",
    "cp.async.bulk.global.shared::cta.bulk_group [g0], [s0], R;",
    "mbarrier.arrive.shared.b64 d, [s0], R;",
    *(
        f".param .b64 in; .param .b64 out; st.param.b64 [in+{offset}], R; {call}; ld.param.b64 d, [out];"
        for offset in ("0", "N")
        for call in (
            "call (out), helper, (in)",
            "mov.u64 wide, helper; call (out), wide, (in), shape",
            "call (out), R, (in), shape",
            "call (out), malloc, (in); ld.param.b64 g, [out]",
            "call free, (in)",
            "call (out), vprintf, (in, in)",
        )
    ),
]
_REGISTERS = ("a", "b", "c", "x", "d", "e", "t", "lane", "s", "s0", "g", "g0", "wide")
_LABELS = 3
_DECLARATIONS = f"""
.extern .func (.param .b64 r) malloc(.param .b64 size);
.extern .func free(.param .b64 pointer);
.extern .func (.param .b32 r) vprintf(.param .b64 format, .param .b64 values);
.const .align 4 .b8 table_of[8] = {{37, 115, 37, 100}};
.global .align 256 .u64 pointers[2] = {{helper, generic(table_of)+4}};
.shared .align 16 .b8 tile[{128 * 32}];
.extern .shared .align 16 .b8 dynamic[];
"""


def _function(random, head, start):
    pieces = []
    for _ in range(random.randint(1, 6)):
        if random.random() < 0.45:
            fill = {
                "N": lambda: number(random) if random.random() < 0.5 else str(random.randrange(-8, 9) * 4),
                "R": lambda: random.choice(_REGISTERS),
                "L": lambda: f"place{random.randrange(_LABELS)}",
            }
            code = re.sub(r"\b[NRL]\b", lambda found: fill[found[0]](), random.choice(_CONTROL))  # noqa: B023
        else:
            code = random.choice(random.choice(list(FAMILIES.values()))).code + ";"
        pieces.append(f"{{ {changed(random, code, random.choice((0, 0, 0, 0, 1, 2)))} }}")
    for label in range(_LABELS):
        pieces.insert(random.randint(0, len(pieces)), f"place{label}:")
    values = "".join(
        f"mad.lo.u64 {name}, lane, {random.choice((0, 1, 4))}, {number(random)}; " for name in "abcx"
    )
    body = "\n".join(pieces)
    return f"""{head} {{
.reg .b64 {", ".join(_REGISTERS)}, word, first, from, to, stride; .reg .pred p;
.local .align 16 .b8 frame[{random.choice((0, 16, 64, 64, 64, 4096))}];
{start} mov.u32 t, %tid.x; mov.u32 lane, %laneid; mov.u32 first, 0; mov.u32 s0, tile;
mad.wide.u32 g, t, 32, g0; mad.lo.u32 s, t, 32, s0; mov.u64 from, g; mov.u64 stride, 0;
{values}
{body}
ret;
}}
"""


def generated(random):
    """A module whose `kernel` takes the address of 32 bytes for each of 128 threads."""
    helper = _function(
        random, ".func (.param .b64 result) helper(.param .b64 data)", "ld.param.u64 g0, [data];"
    )
    kernel = _function(random, ".visible .entry kernel(.param .u64 data)", "ld.param.u64 g0, [data];")
    return changed(random, HEADER + _DECLARATIONS + helper + kernel, random.choice((0, 0, 0, 1)))
