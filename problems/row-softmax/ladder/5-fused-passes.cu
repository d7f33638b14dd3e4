// Finish a wide row while it is still in L2.
// With two launches, the whole matrix goes by between a piece's two reads, and both come from
// memory. Here a block summarizes a piece of one row, then finishes the same piece of the row
// before. That row was read moments ago, so its second read is served by L2.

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
// warps. They all get the result. Max and Sum take turns, on separate arrays, so one barrier does.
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
constexpr int PIECE_ITEMS = 32;
constexpr int PIECE = PIECE_THREADS * PIECE_ITEMS;
constexpr int BLOCKS_PER_SM = 4;

struct Summary {
    float peak, sum;  // the sum of exp(x - peak)
};

// A summary travels as one 64-bit word, so it needs no fence. Zero means that it is not ready:
// a true sum is at least 1.
using Word = unsigned long long;

__device__ void publish(Word* slot, Summary summary) {
    atomicExch(slot, Word(__float_as_uint(summary.peak)) << 32 | __float_as_uint(summary.sum));
}

__device__ Summary await(const Word* slot) {
    Word word;
    do {
        asm volatile("ld.relaxed.gpu.u64 %0, [%1];" : "=l"(word) : "l"(slot) : "memory");
    } while (word == 0);
    return {__uint_as_float(unsigned(word >> 32)), __uint_as_float(unsigned(word))};
}

// Merges the summaries of a row's pieces. Every thread of the block gets the result.
__device__ Summary merge(const Word* slots, int pieces) {
    float peak = -INFINITY, sum = 0.0f;
    for (int p = threadIdx.x; p < pieces; p += PIECE_THREADS) {
        Summary other = await(slots + p);
        float higher = fmaxf(peak, other.peak);
        sum = sum * expf(peak - higher) + other.sum * expf(other.peak - higher);
        peak = higher;
    }
    float row_peak = team_reduce<32>(peak, Max());
    return {row_peak, team_reduce<32>(sum * expf(peak - row_peak), Sum())};
}

__global__ void __launch_bounds__(PIECE_THREADS, BLOCKS_PER_SM)
wide_rows(const float* input, float* output, int rows, int cols, int pieces, Word* slots,
          Word* next_ticket) {
    // Work goes to blocks in the order that they start, so that a block only ever waits for
    // blocks that are already running.
    __shared__ int ticket;
    if (threadIdx.x == 0) ticket = atomicAdd(next_ticket, 1);
    __syncthreads();
    int row = ticket / pieces, start = ticket % pieces * PIECE;

    if (row < rows) {
        Share<32, PIECE_ITEMS> share(input + row * cols + start, cols - start);
        float peak = team_reduce<32>(share.peak(), Max());
        float sum = team_reduce<32>(share.exponentiate(peak), Sum());
        if (threadIdx.x == 0) publish(slots + ticket, {peak, sum});
    }
    if (row > 0) {
        Share<32, PIECE_ITEMS> share(input + (row - 1) * cols + start, cols - start);
        Summary whole = merge(slots + (row - 1) * pieces, pieces);
        share.exponentiate(whole.peak);
        share.store(output + (row - 1) * cols + start, 1.0f / whole.sum);
    }
}

void split_rows(const float* input, float* output, int rows, int cols) {
    int pieces = (cols + PIECE - 1) / PIECE;  // a row
    size_t bytes = (rows * pieces + 1) * sizeof(Word);  // the last word is the ticket counter
    Word* slots;
    cudaMalloc(&slots, bytes);
    cudaMemset(slots, 0, bytes);
    wide_rows<<<(rows + 1) * pieces, PIECE_THREADS>>>(input, output, rows, cols, pieces, slots,
                                                      slots + rows * pieces);
    cudaFree(slots);
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    if (cols <= 32) hold_rows<8, 4>(input, output, rows, cols);
    else if (cols <= 128) hold_rows<16, 8>(input, output, rows, cols);
    else if (cols <= 16 * MAX_THREADS) hold_rows<32, 16>(input, output, rows, cols);
    else if (cols <= 32 * MAX_THREADS) hold_rows<32, 32>(input, output, rows, cols);
    else split_rows(input, output, rows, cols);
}
