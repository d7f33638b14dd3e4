// The blocks' totals are scanned by a single block, which is enough only up to 256 * 256 elements.
// verdict: wrong_answer
// finding: mismatch

constexpr int THREADS = 256;

__global__ void scan(const float* input, float* output, float* totals, int N) {
    __shared__ float sums[THREADS];
    int t = threadIdx.x, i = blockIdx.x * THREADS + t;
    sums[t] = i < N ? input[i] : 0.0f;
    __syncthreads();
    for (int reach = 1; reach < THREADS; reach *= 2) {
        float earlier = t >= reach ? sums[t - reach] : 0.0f;
        __syncthreads();
        sums[t] += earlier;
        __syncthreads();
    }
    if (i < N) output[i] = sums[t];
    if (totals && t == THREADS - 1) totals[blockIdx.x] = sums[t];
}

__global__ void add_offsets(float* output, const float* totals, int N) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (blockIdx.x > 0 && i < N) output[i] += totals[blockIdx.x - 1];
}

extern "C" void solve(const float* input, float* output, int N) {
    int blocks = (N + THREADS - 1) / THREADS;
    float* totals;
    cudaMalloc(&totals, blocks * sizeof(float));
    scan<<<blocks, THREADS>>>(input, output, totals, N);
    scan<<<1, THREADS>>>(totals, totals, nullptr, blocks);
    add_offsets<<<blocks, THREADS>>>(output, totals, N);
    cudaFree(totals);
}
