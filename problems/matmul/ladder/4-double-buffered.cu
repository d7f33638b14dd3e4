// Fetch the next tiles while multiplying these.
// Until now a block stood still while it waited for memory. Here the next tiles' loads are issued
// first, land in registers during the arithmetic, and go to a second buffer after it, which also
// saves a barrier. A is stored transposed, so that both operands leave shared memory as float4s.

constexpr int TILE_M = 128;
constexpr int TILE_N = 128;
constexpr int DEPTH = 8;  // of a tile, along k
constexpr int PATCH_M = 8;
constexpr int PATCH_N = 8;
constexpr int THREADS = TILE_M * TILE_N / (PATCH_M * PATCH_N);
constexpr int BLOCKS_PER_SM = 2;

// A warp's lanes form a 4 x 8 grid of 4 x 4 squares, and a patch is several such squares.
constexpr int LANES_M = 4;
constexpr int LANES_N = 32 / LANES_M;
constexpr int WARPS_N = TILE_N / (LANES_N * PATCH_N);

constexpr int A_LOADS = TILE_M * DEPTH / THREADS;
constexpr int B_LOADS = TILE_N * DEPTH / THREADS;

struct alignas(16) Tiles {
    float a[DEPTH][TILE_M + 4];  // padded, to spread the transposing stores over the banks
    float b[DEPTH][TILE_N];
};

__device__ void read4(float* to, const float* from) {
    float4 v = *reinterpret_cast<const float4*>(from);
    to[0] = v.x, to[1] = v.y, to[2] = v.z, to[3] = v.w;
}

__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    __shared__ Tiles buffers[2];
    int top = blockIdx.y * TILE_M, left = blockIdx.x * TILE_N;
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    int y = warp / WARPS_N * LANES_M * PATCH_M + lane / LANES_N * 4;
    int x = warp % WARPS_N * LANES_N * PATCH_N + lane % LANES_N * 4;

    // What this thread fetches. Past the edge of C it fetches the last row or column again: the
    // sums that those feed are never stored.
    int a_k = threadIdx.x % DEPTH, a_row = threadIdx.x / DEPTH;
    int b_k = threadIdx.x / TILE_N, b_col = threadIdx.x % TILE_N;
    const float* a_from[A_LOADS];
    for (int p = 0; p < A_LOADS; p++) {
        a_from[p] = A + min(top + a_row + p * (THREADS / DEPTH), M - 1) * K;
    }
    const float* b_from = B + min(left + b_col, N - 1);

    float a_next[A_LOADS], b_next[B_LOADS];
    auto fetch = [&](int start) {
        for (int p = 0; p < A_LOADS; p++) {
            a_next[p] = start + a_k < K ? a_from[p][start + a_k] : 0.0f;
        }
        for (int p = 0; p < B_LOADS; p++) {
            int k = start + b_k + p * (THREADS / TILE_N);
            b_next[p] = k < K ? b_from[k * N] : 0.0f;
        }
    };

    float sum[PATCH_M][PATCH_N] = {};
    fetch(0);
    for (int start = 0; start < K; start += DEPTH) {
        Tiles& tiles = buffers[start / DEPTH % 2];
        for (int p = 0; p < A_LOADS; p++) tiles.a[a_k][a_row + p * (THREADS / DEPTH)] = a_next[p];
        for (int p = 0; p < B_LOADS; p++) tiles.b[b_k + p * (THREADS / TILE_N)][b_col] = b_next[p];
        __syncthreads();
        fetch(start + DEPTH);
#pragma unroll
        for (int k = 0; k < DEPTH; k++) {
            float a[PATCH_M], b[PATCH_N];
            for (int i = 0; i < PATCH_M; i += 4) read4(a + i, &tiles.a[k][y + i * LANES_M]);
            for (int j = 0; j < PATCH_N; j += 4) read4(b + j, &tiles.b[k][x + j * LANES_N]);
#pragma unroll
            for (int i = 0; i < PATCH_M; i++) {
#pragma unroll
                for (int j = 0; j < PATCH_N; j++) sum[i][j] += a[i] * b[j];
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
    multiply<<<grid, THREADS>>>(A, B, C, M, N, K);
}
