// Repack the inputs first, as the tiles that the main loop wants.
// Every block that used a tile checked its bounds, fetched it a float at a time and transposed it.
// Doing that once, into scratch, costs a few percent. The main loop then copies contiguous, aligned
// float4s whatever the sizes are, and nearly every instruction in it is a multiply-add.

constexpr int TILE = 128;
constexpr int DEPTH = 16;  // of a tile, along k
constexpr int PATCH = 8;
constexpr int THREADS = TILE * TILE / (PATCH * PATCH);
constexpr int BLOCKS_PER_SM = 2;

// A warp's lanes form a 4 x 8 grid of 4 x 4 squares, and a patch is four such squares.
constexpr int LANES_M = 4;
constexpr int LANES_N = 32 / LANES_M;
constexpr int WARPS_N = TILE / (LANES_N * PATCH);

// DEPTH values of k for TILE rows of A, or for TILE columns of B. Zeros lie past the edges.
struct alignas(16) Tile {
    float at[DEPTH][TILE];
};
constexpr int COPIES = DEPTH * TILE / (4 * THREADS);  // float4s of a tile, for each thread

// A packing block makes one tile. A strip's tiles end up one after another, in the order of k.
__global__ void pack_a(const float* A, Tile* packed, int M, int K) {
    __shared__ float corner[TILE][DEPTH + 1];
#pragma unroll
    for (int pass = 0; pass < DEPTH * TILE / THREADS; pass++) {
        int e = pass * THREADS + threadIdx.x;
        int row = blockIdx.y * TILE + e / DEPTH, k = blockIdx.x * DEPTH + e % DEPTH;
        corner[e / DEPTH][e % DEPTH] = row < M && k < K ? A[row * K + k] : 0.0f;
    }
    __syncthreads();
    Tile& tile = packed[blockIdx.y * gridDim.x + blockIdx.x];
    for (int e = threadIdx.x; e < DEPTH * TILE; e += THREADS) {
        tile.at[e / TILE][e % TILE] = corner[e % TILE][e / TILE];
    }
}

__global__ void pack_b(const float* __restrict__ B, Tile* __restrict__ packed, int N, int K) {
    Tile& tile = packed[blockIdx.x * gridDim.y + blockIdx.y];
#pragma unroll
    for (int pass = 0; pass < DEPTH * TILE / THREADS; pass++) {
        int e = pass * THREADS + threadIdx.x;
        int col = blockIdx.x * TILE + e % TILE, k = blockIdx.y * DEPTH + e / TILE;
        tile.at[e / TILE][e % TILE] = col < N && k < K ? B[k * N + col] : 0.0f;
    }
}

__device__ void read4(float* to, const float* from) {
    float4 v = *reinterpret_cast<const float4*>(from);
    to[0] = v.x, to[1] = v.y, to[2] = v.z, to[3] = v.w;
}

// The zigzag makes each multiply-add share an operand with the one before it, which then need not
// be read from the register file again.
__device__ void add_outer_product(float (&sum)[PATCH][PATCH], const float* a, const float* b) {
#pragma unroll
    for (int j = 0; j < PATCH; j++) {
#pragma unroll
        for (int n = 0; n < PATCH; n++) {
            int i = j % 2 == 0 ? n : PATCH - 1 - n;
            sum[i][j] += a[i] * b[j];
        }
    }
}

__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
multiply(const Tile* A, const Tile* B, float* C, int M, int N, int steps) {
    __shared__ Tile a_tiles[2], b_tiles[2];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    int y = warp / WARPS_N * LANES_M * PATCH + lane / LANES_N * 4;
    int x = warp % WARPS_N * LANES_N * PATCH + lane % LANES_N * 4;
    A += blockIdx.y * steps;
    B += blockIdx.x * steps;

    float4 a_next[COPIES], b_next[COPIES];
    auto fetch = [&](int step) {
        for (int c = 0; c < COPIES; c++) {
            a_next[c] = reinterpret_cast<const float4*>(A + step)[c * THREADS + threadIdx.x];
            b_next[c] = reinterpret_cast<const float4*>(B + step)[c * THREADS + threadIdx.x];
        }
    };

    float sum[PATCH][PATCH] = {};
    fetch(0);
    for (int step = 0; step < steps; step++) {
        Tile &a_tile = a_tiles[step % 2], &b_tile = b_tiles[step % 2];
        for (int c = 0; c < COPIES; c++) {
            reinterpret_cast<float4*>(&a_tile)[c * THREADS + threadIdx.x] = a_next[c];
            reinterpret_cast<float4*>(&b_tile)[c * THREADS + threadIdx.x] = b_next[c];
        }
        __syncthreads();
        if (step + 1 < steps) fetch(step + 1);
#pragma unroll
        for (int k = 0; k < DEPTH; k++) {
            float a[PATCH], b[PATCH];
            for (int i = 0; i < PATCH; i += 4) read4(a + i, &a_tile.at[k][y + i * LANES_M]);
            for (int j = 0; j < PATCH; j += 4) read4(b + j, &b_tile.at[k][x + j * LANES_N]);
            add_outer_product(sum, a, b);
        }
    }

#pragma unroll
    for (int i = 0; i < PATCH; i++) {
#pragma unroll
        for (int j = 0; j < PATCH; j++) {
            int row = blockIdx.y * TILE + y + i / 4 * 4 * LANES_M + i % 4;
            int col = blockIdx.x * TILE + x + j / 4 * 4 * LANES_N + j % 4;
            if (row < M && col < N) C[row * N + col] = sum[i][j];
        }
    }
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    int down = (M + TILE - 1) / TILE, across = (N + TILE - 1) / TILE;
    int steps = (K + DEPTH - 1) / DEPTH;
    Tile *packed_a, *packed_b;
    cudaMalloc(&packed_a, down * steps * sizeof(Tile));
    cudaMalloc(&packed_b, across * steps * sizeof(Tile));

    pack_a<<<dim3(steps, down), THREADS>>>(A, packed_a, M, K);
    pack_b<<<dim3(across, steps), THREADS>>>(B, packed_b, N, K);
    multiply<<<dim3(across, down), THREADS>>>(packed_a, packed_b, C, M, N, steps);

    cudaFree(packed_a);
    cudaFree(packed_b);
}
