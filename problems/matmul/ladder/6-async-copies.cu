// Copy straight into shared memory.
// cp.async needs no registers for data on its way, and no store when it arrives. The registers that
// this frees hold the next k's operands while this k's are multiplied, even across the barrier, so
// that a warp always has arithmetic to issue.
// needs: sm_80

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

// Starts to copy this thread's part of a tile, and moves `from` on to its part of the next.
__device__ void start_copy(Tile& to, const float4*& from) {
    unsigned address = __cvta_generic_to_shared(reinterpret_cast<float4*>(&to) + threadIdx.x);
    for (int c = 0; c < COPIES; c++) {
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;"
                     :: "r"(address + c * THREADS * 16), "l"(from) : "memory");
        from += THREADS;
    }
}

__device__ void await_copies() {
    asm volatile("cp.async.wait_all;" ::: "memory");  // this thread's
    __syncthreads();                                  // and everyone else's
}

__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
multiply(const Tile* A, const Tile* B, float* C, int M, int N, int steps) {
    __shared__ Tile tiles[2][2];  // two buffers, each with a tile of A and a tile of B
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    int y = warp / WARPS_N * LANES_M * PATCH + lane / LANES_N * 4;
    int x = warp % WARPS_N * LANES_N * PATCH + lane % LANES_N * 4;
    const float4* a_from = reinterpret_cast<const float4*>(A + blockIdx.y * steps) + threadIdx.x;
    const float4* b_from = reinterpret_cast<const float4*>(B + blockIdx.x * steps) + threadIdx.x;

    float a[2][PATCH], b[2][PATCH];  // for even and odd k
    auto read_operands = [&](int buffer, int k) {
        const float *a_row = tiles[buffer][0].at[k], *b_row = tiles[buffer][1].at[k];
        for (int i = 0; i < PATCH; i += 4) read4(a[k % 2] + i, a_row + y + i * LANES_M);
        for (int j = 0; j < PATCH; j += 4) read4(b[k % 2] + j, b_row + x + j * LANES_N);
    };

    start_copy(tiles[0][0], a_from);
    start_copy(tiles[0][1], b_from);
    await_copies();
    read_operands(0, 0);

    float sum[PATCH][PATCH] = {};
    for (int step = 0, buffer = 0; step < steps; step++) {
        bool more = step + 1 < steps;
        if (more) {
            start_copy(tiles[1 - buffer][0], a_from);
            start_copy(tiles[1 - buffer][1], b_from);
        }
#pragma unroll
        for (int k = 0; k < DEPTH; k++) {
            if (k == DEPTH - 1) {  // this buffer's last operands are in registers already
                await_copies();
                if (more) buffer = 1 - buffer;
            }
            read_operands(buffer, (k + 1) % DEPTH);
            add_outer_product(sum, a[k % 2], b[k % 2]);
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
