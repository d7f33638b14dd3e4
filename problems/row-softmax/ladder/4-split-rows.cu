// Split a very wide row among many blocks.
// A piece of a row is summarized by its own maximum m and its sum s of exp(x - m). Summaries merge:
// against the row's maximum M, a piece's sum is s * exp(m - M). So one launch summarizes the pieces
// and a second finishes them. That is two reads in place of three, and a few rows fill the GPU.

#include <cmath>

constexpr int MAX_THREADS = 1024;

struct Max {
    __device__ float identity() const { return -INFINITY; }
    __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};
struct Sum {
    __device__ float identity() const { return 0.0f; }
    __device__ float operator()(float a, float b) const { return a + b; }
};

template <int LANES, class Op>
__device__ float lanes_reduce(float value, Op op) {
    for (int offset = LANES / 2; offset > 0; offset /= 2) {
        value = op(value, __shfl_xor_sync(0xffffffff, value, offset));
    }
    return value;
}

// A team is the blockDim.x threads that share a row: LANES lanes of a warp, or a block of whole
// warps. They all get the result. Each Op has an array of its own, so one barrier is enough.
template <int LANES, class Op>
__device__ float team_reduce(float value, Op op) {
    value = lanes_reduce<LANES>(value, op);
    if (LANES < 32 || blockDim.x == 32) return value;

    __shared__ float of_warp[MAX_THREADS / 32];
    int lane = threadIdx.x % 32;
    if (lane == 0) of_warp[threadIdx.x / 32] = value;
    __syncthreads();
    return lanes_reduce<32>(lane < blockDim.x / 32 ? of_warp[lane] : op.identity(), op);
}

// One thread's share of the `length` values that its team holds.
template <int LANES, int ITEMS>
struct Share {
    float values[ITEMS];
    int first, length;

    __device__ Share(const float* x, int length)
        : first(threadIdx.x / LANES * LANES * ITEMS + threadIdx.x % LANES), length(length) {
#pragma unroll
        for (int k = 0; k < ITEMS; k++) {
            values[k] = first + k * LANES < length ? x[first + k * LANES] : -INFINITY;
        }
    }

    __device__ float peak() const {
        float peak = values[0];
#pragma unroll
        for (int k = 1; k < ITEMS; k++) peak = fmaxf(peak, values[k]);
        return peak;
    }

    // Replaces each value by exp(value - peak), and returns their sum.
    __device__ float exponentiate(float peak) {
        float sum = 0.0f;
#pragma unroll
        for (int k = 0; k < ITEMS; k++) {
            values[k] = expf(values[k] - peak);
            sum += values[k];
        }
        return sum;
    }

    __device__ void store(float* y, float scale) const {
#pragma unroll
        for (int k = 0; k < ITEMS; k++) {
            if (first + k * LANES < length) y[first + k * LANES] = values[k] * scale;
        }
    }
};

template <int LANES, int ITEMS>
__global__ void __launch_bounds__(MAX_THREADS)
held_rows(const float* input, float* output, int rows, int cols) {
    int row = blockIdx.x * blockDim.y + threadIdx.y;
    // A spare team holds nothing, but stays: its warp's shuffles need every lane.
    Share<LANES, ITEMS> share(input + row * cols, row < rows ? cols : 0);
    float peak = team_reduce<LANES>(share.peak(), Max());
    float sum = team_reduce<LANES>(share.exponentiate(peak), Sum());
    share.store(output + row * cols, 1.0f / sum);
}

template <int LANES, int ITEMS>
void hold_rows(const float* input, float* output, int rows, int cols) {
    int team = (cols + LANES * ITEMS - 1) / (LANES * ITEMS) * LANES;
    int teams = team <= 32 ? 128 / team : 1;  // a block
    held_rows<LANES, ITEMS><<<(rows + teams - 1) / teams, dim3(team, teams)>>>(
        input, output, rows, cols);
}

constexpr int PIECE_THREADS = 256;
constexpr int PIECE_ITEMS = 16;
constexpr int PIECE = PIECE_THREADS * PIECE_ITEMS;

struct Summary {
    float peak, sum;
};

__global__ void __launch_bounds__(PIECE_THREADS)
summarize(const float* input, Summary* summaries, int cols, int pieces) {
    int row = blockIdx.x / pieces, start = blockIdx.x % pieces * PIECE;
    Share<32, PIECE_ITEMS> share(input + row * cols + start, cols - start);
    float peak = team_reduce<32>(share.peak(), Max());
    float sum = team_reduce<32>(share.exponentiate(peak), Sum());
    if (threadIdx.x == 0) summaries[blockIdx.x] = {peak, sum};
}

__global__ void __launch_bounds__(PIECE_THREADS)
finish(const float* input, float* output, const Summary* summaries, int cols, int pieces) {
    int piece = gridDim.x - 1 - blockIdx.x;  // backwards: the pieces read last are still in L2
    int row = piece / pieces, start = piece % pieces * PIECE;
    Share<32, PIECE_ITEMS> share(input + row * cols + start, cols - start);

    const Summary* of_row = summaries + row * pieces;
    float peak = -INFINITY, sum = 0.0f;
    for (int p = threadIdx.x; p < pieces; p += PIECE_THREADS) peak = fmaxf(peak, of_row[p].peak);
    peak = team_reduce<32>(peak, Max());
    for (int p = threadIdx.x; p < pieces; p += PIECE_THREADS) {
        sum += of_row[p].sum * expf(of_row[p].peak - peak);
    }
    sum = team_reduce<32>(sum, Sum());

    share.exponentiate(peak);
    share.store(output + row * cols + start, 1.0f / sum);
}

void split_rows(const float* input, float* output, int rows, int cols) {
    int pieces = (cols + PIECE - 1) / PIECE;  // a row
    Summary* summaries;
    cudaMalloc(&summaries, rows * pieces * sizeof(Summary));
    summarize<<<rows * pieces, PIECE_THREADS>>>(input, summaries, cols, pieces);
    finish<<<rows * pieces, PIECE_THREADS>>>(input, output, summaries, cols, pieces);
    cudaFree(summaries);
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    if (cols <= 32) hold_rows<8, 4>(input, output, rows, cols);
    else if (cols <= 128) hold_rows<16, 8>(input, output, rows, cols);
    else if (cols <= 16 * MAX_THREADS) hold_rows<32, 16>(input, output, rows, cols);
    else if (cols <= 32 * MAX_THREADS) hold_rows<32, 32>(input, output, rows, cols);
    else split_rows(input, output, rows, cols);
}
