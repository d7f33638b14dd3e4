// Copy straight into shared memory, several tiles ahead.
// cp.async needs no registers for data on its way, and no store when it arrives. The registers that
// this frees hold the next k's operands while this k's are multiplied, even across the barrier.
// Bounds checks leave the loop too, so nearly every instruction in it is a multiply-add.
// needs: sm_80

constexpr int TILE_M = 128;
constexpr int TILE_N = 128;
constexpr int DEPTH = 8;  // of a tile, along k
constexpr int STAGES = 3;
constexpr int PATCH_M = 8;
constexpr int PATCH_N = 8;
constexpr int THREADS = TILE_M * TILE_N / (PATCH_M * PATCH_N);
constexpr int BLOCKS_PER_SM = 2;

// A warp's lanes form a 4 x 8 grid of 4 x 4 squares, and a patch is several such squares.
constexpr int LANES_M = 4;
constexpr int LANES_N = 32 / LANES_M;
constexpr int WARPS_N = TILE_N / (LANES_N * PATCH_N);

struct alignas(16) Tiles {
    float a[DEPTH][TILE_M + 4];  // transposed, and padded to spread the copies over the banks
    float b[DEPTH][TILE_N];
};

// Starts a copy of one float or four. If they are not `present`, it reads nothing and writes zeros.
template <int FLOATS>
__device__ void copy_async(float* to, const float* from, bool present) {
    unsigned address = __cvta_generic_to_shared(to);
    int bytes = present ? 4 * FLOATS : 0;
    if constexpr (FLOATS == 4) {
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
                     :: "r"(address), "l"(from), "r"(bytes) : "memory");
    } else {
        asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;"
                     :: "r"(address), "l"(from), "r"(bytes) : "memory");
    }
}

__device__ void end_stage() {
    asm volatile("cp.async.commit_group;" ::: "memory");
}

__device__ void await_oldest_stage() {
    asm volatile("cp.async.wait_group %0;" :: "n"(STAGES - 2) : "memory");  // this thread's copies
    __syncthreads();                                                        // and everyone else's
}

__device__ void read4(float* to, const float* from) {
    float4 v = *reinterpret_cast<const float4*>(from);
    to[0] = v.x, to[1] = v.y, to[2] = v.z, to[3] = v.w;
}

// B is copied WIDTH floats at a time: 4 if its rows are aligned, otherwise 1.
template <int WIDTH>
__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    __shared__ Tiles stages[STAGES];
    int top = blockIdx.y * TILE_M, left = blockIdx.x * TILE_N;
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    int y = warp / WARPS_N * LANES_M * PATCH_M + lane / LANES_N * 4;
    int x = warp % WARPS_N * LANES_N * PATCH_N + lane % LANES_N * 4;

    // K is padded with zeros in front, so that only the first tile needs a check. Past the edge of
    // C a thread fetches the last row or column again: the sums that those feed are never stored.
    int steps = (K + DEPTH - 1) / DEPTH, padding = steps * DEPTH - K;
    constexpr int A_STRIDE = THREADS / DEPTH, B_STRIDE = THREADS * WIDTH / TILE_N;
    int a_k = threadIdx.x % DEPTH, a_row = threadIdx.x / DEPTH;
    int b_k = threadIdx.x * WIDTH / TILE_N, b_col = threadIdx.x * WIDTH % TILE_N;
    const float* a_from[TILE_M / A_STRIDE];
    for (int p = 0; p < TILE_M / A_STRIDE; p++) {
        a_from[p] = A + min(top + a_row + p * A_STRIDE, M - 1) * K + (a_k - padding);
    }
    const float* b_from = B + (b_k - padding) * N + min(left + b_col, N - WIDTH);

    auto fetch_next = [&](Tiles& tiles, bool first) {
#pragma unroll
        for (int p = 0; p < TILE_M / A_STRIDE; p++) {
            bool present = !first || a_k >= padding;
            copy_async<1>(&tiles.a[a_k][a_row + p * A_STRIDE], present ? a_from[p] : A, present);
            a_from[p] += DEPTH;
        }
#pragma unroll
        for (int k = 0; k < DEPTH; k += B_STRIDE) {
            bool present = !first || b_k + k >= padding;
            copy_async<WIDTH>(&tiles.b[b_k + k][b_col], present ? b_from : B, present);
            b_from += B_STRIDE * N;
        }
    };

    float a[2][PATCH_M], b[2][PATCH_N];  // for even and odd k
    auto read_operands = [&](const Tiles& tiles, int k) {
        for (int i = 0; i < PATCH_M; i += 4) read4(a[k % 2] + i, &tiles.a[k][y + i * LANES_M]);
        for (int j = 0; j < PATCH_N; j += 4) read4(b[k % 2] + j, &tiles.b[k][x + j * LANES_N]);
    };

#pragma unroll
    for (int s = 0; s < STAGES - 1; s++) {
        if (s < steps) fetch_next(stages[s], s == 0);
        end_stage();
    }
    await_oldest_stage();
    read_operands(stages[0], 0);

    float sum[PATCH_M][PATCH_N] = {};
    int reading = 0, filling = STAGES - 1;
    for (int step = 0; step < steps; step++) {
        if (step + STAGES - 1 < steps) fetch_next(stages[filling], false);
        end_stage();
#pragma unroll
        for (int k = 0; k < DEPTH; k++) {
            if (k == DEPTH - 1) {  // this stage's last operands are in registers already
                await_oldest_stage();
                filling = reading;
                if (step + 1 < steps) reading = reading == STAGES - 1 ? 0 : reading + 1;
            }
            read_operands(stages[reading], (k + 1) % DEPTH);
#pragma unroll
            for (int j = 0; j < PATCH_N; j++) {
#pragma unroll
                for (int n = 0; n < PATCH_M; n++) {
                    // Zigzag: each multiply-add shares an operand with the one before it, which
                    // then need not be read from the register file again.
                    int i = j % 2 == 0 ? n : PATCH_M - 1 - n;
                    sum[i][j] += a[k % 2][i] * b[k % 2][j];
                }
            }
        }
    }

#pragma unroll
    for (int i = 0; i < PATCH_M; i++) {
#pragma unroll
        for (int j = 0; j < PATCH_N; j++) {
            int row = top + y + i / 4 * 4 * LANES_M + i % 4;
            int col = left + x + j / 4 * 4 * LANES_N + j % 4;
            if (row < M && col < N) C[row * N + col] = sum[i][j];
        }
    }
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    dim3 grid((N + TILE_N - 1) / TILE_N, (M + TILE_M - 1) / TILE_M);
    if (N % 4 == 0) multiply<4><<<grid, THREADS>>>(A, B, C, M, N, K);
    else multiply<1><<<grid, THREADS>>>(A, B, C, M, N, K);
}
