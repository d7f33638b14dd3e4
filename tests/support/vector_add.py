"""Solutions of vector-add with one thing added."""

import textwrap

from grader.problem import Problem, load_problem

LAUNCH = "add<<<(N + 255) / 256, 256>>>(A, B, C, N);"
TIMED = "N > 1000000"  # true on the timed cases and their stepping stones

# It ends by itself, so that a test that fails leaves no GPU hung.
_WAIT = """
__device__ void wait_us(long long us) {
    unsigned long long start, now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
    do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    while (now - start < 1000 * min(us, 6000000LL));
}
"""


def solution(kernel="", host="", declarations=""):
    """`kernel` ends the kernel, which is launched on the line marked `// here`, and `host` follows that."""
    return f"""{_WAIT}{textwrap.dedent(declarations)}
__global__ void add(const float* A, const float* B, float* C, int N) {{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) C[i] = A[i] + B[i];
    {kernel}
}}
extern "C" void solve(const float* A, const float* B, float* C, int N) {{
    {LAUNCH}  // here
    {textwrap.dedent(host)}
}}
"""


def variant(oracle="", ladder=None):
    """The problem, with more at the end of its oracle, or with another ladder."""
    files = dict(load_problem("vector-add").files)
    files["oracle.py"] += textwrap.dedent(oracle)
    if ladder is not None:
        files = {path: text for path, text in files.items() if not path.startswith("ladder/")}
        files |= {f"ladder/{name}.cu": f"// A rung.\n{source}" for name, source in ladder.items()}
    return Problem.from_files("vector-add", files)
