// Add in registers first, and run the tree once for many elements.
// A tree spends a barrier on each step while most of its threads idle. Here each thread first sums
// its own share with independent 16-byte loads, so nearly all the time goes on reading memory.
// What is left of the tree runs in warp shuffles, and needs one barrier.

constexpr int THREADS = 256;
constexpr int WARPS = THREADS / 32;
constexpr int LOADS = 8;  // float4s a thread
constexpr int TILE = THREADS * LOADS * 4;

__device__ float warp_sum(float value) {
    for (int offset = 16; offset > 0; offset /= 2) {
        value += __shfl_xor_sync(0xffffffff, value, offset);
    }
    return value;
}

__global__ void sum(const float* input, float* output, int N) {
    __shared__ float warp_totals[WARPS];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    int start = blockIdx.x * TILE;

    float total = 0.0f;
    if (start + TILE <= N) {
        const float4* tile = reinterpret_cast<const float4*>(input + start);
#pragma unroll
        for (int k = 0; k < LOADS; k++) {
            float4 v = tile[k * THREADS + threadIdx.x];
            total += (v.x + v.y) + (v.z + v.w);
        }
    } else {
        for (int i = start + threadIdx.x; i < N; i += THREADS) total += input[i];
    }

    total = warp_sum(total);
    if (lane == 0) warp_totals[warp] = total;
    __syncthreads();
    if (warp == 0) {
        total = warp_sum(lane < WARPS ? warp_totals[lane] : 0.0f);
        if (lane == 0) atomicAdd(output, total);
    }
}

extern "C" void solve(const float* input, float* output, int N) {
    cudaMemset(output, 0, sizeof(float));
    sum<<<(N + TILE - 1) / TILE, THREADS>>>(input, output, N);
}
