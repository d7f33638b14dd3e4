// Scan each block on the chip, then add what came before it.
// All that a block needs from the rest of the array is one number: the sum of the earlier blocks.
// Those numbers are a scan of the blocks' totals, the same problem THREADS times smaller. The array
// is read twice and written twice, whatever N is.

constexpr int THREADS = 256;
constexpr int WARPS = THREADS / 32;

__device__ float warp_scan(float value) {
    int lane = threadIdx.x % 32;
    for (int reach = 1; reach < 32; reach *= 2) {
        float earlier = __shfl_up_sync(0xffffffff, value, reach);
        if (lane >= reach) value += earlier;
    }
    return value;
}

__global__ void scan_blocks(const float* input, float* output, float* totals, int N) {
    __shared__ float warp_totals[WARPS];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    int i = blockIdx.x * THREADS + threadIdx.x;

    float sum = warp_scan(i < N ? input[i] : 0.0f);
    if (lane == 31) warp_totals[warp] = sum;
    __syncthreads();
    for (int w = 0; w < warp; w++) sum += warp_totals[w];

    if (i < N) output[i] = sum;
    if (threadIdx.x == THREADS - 1) totals[blockIdx.x] = sum;
}

__global__ void add_earlier_blocks(float* output, const float* scanned_totals, int N) {
    int i = (blockIdx.x + 1) * THREADS + threadIdx.x;  // the first block is already right
    if (i < N) output[i] += scanned_totals[blockIdx.x];
}

void scan(const float* input, float* output, int N) {
    int blocks = (N + THREADS - 1) / THREADS;
    float* totals;
    cudaMalloc(&totals, blocks * sizeof(float));
    scan_blocks<<<blocks, THREADS>>>(input, output, totals, N);
    if (blocks > 1) {
        scan(totals, totals, blocks);
        add_earlier_blocks<<<blocks - 1, THREADS>>>(output, totals, N);
    }
    cudaFree(totals);
}

extern "C" void solve(const float* input, float* output, int N) {
    scan(input, output, N);
}
