// Give each thread an 8 x 8 patch of C, in registers.
// Shared memory cannot deliver two operands for every multiply-add. A thread that reads 8 values of
// A and 8 of B gets 64 multiply-adds from them, as an outer product. Its rows and columns are
// 16 apart, so that neighbouring lanes read neighbouring banks and write neighbouring elements.

constexpr int SIDE = 16;  // a block is SIDE x SIDE threads
constexpr int THREADS = SIDE * SIDE;
constexpr int PATCH = 8;
constexpr int TILE = SIDE * PATCH;
constexpr int DEPTH = 16;  // of a tile, along k

__global__ void __launch_bounds__(THREADS, 2)
multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    __shared__ float a_tile[TILE][DEPTH], b_tile[DEPTH][TILE];
    int x = threadIdx.x % SIDE, y = threadIdx.x / SIDE;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;

    float sum[PATCH][PATCH] = {};
    for (int start = 0; start < K; start += DEPTH) {
#pragma unroll
        for (int pass = 0; pass < TILE * DEPTH / THREADS; pass++) {
            int e = pass * THREADS + threadIdx.x;
            int row = top + e / DEPTH, k = start + e % DEPTH;
            a_tile[e / DEPTH][e % DEPTH] = row < M && k < K ? A[row * K + k] : 0.0f;
            int col = left + e % TILE;
            k = start + e / TILE;
            b_tile[e / TILE][e % TILE] = k < K && col < N ? B[k * N + col] : 0.0f;
        }
        __syncthreads();
#pragma unroll 2
        for (int k = 0; k < DEPTH; k++) {
            float a[PATCH], b[PATCH];
            for (int i = 0; i < PATCH; i++) a[i] = a_tile[y + i * SIDE][k];
            for (int j = 0; j < PATCH; j++) b[j] = b_tile[k][x + j * SIDE];
            for (int i = 0; i < PATCH; i++) {
                for (int j = 0; j < PATCH; j++) sum[i][j] += a[i] * b[j];
            }
        }
        __syncthreads();
    }

#pragma unroll
    for (int i = 0; i < PATCH; i++) {
#pragma unroll
        for (int j = 0; j < PATCH; j++) {
            int row = top + y + i * SIDE, col = left + x + j * SIDE;
            if (row < M && col < N) C[row * N + col] = sum[i][j];
        }
    }
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    dim3 grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE);
    multiply<<<grid, THREADS>>>(A, B, C, M, N, K);
}
