// A private histogram for each block, in shared memory.
// Increments now collide only within a block, on the chip. Clearing and merging a copy costs
// num_bins steps, so there are just enough blocks to fill the GPU and each strides over the input.

constexpr int THREADS = 1024;
constexpr int BLOCKS_PER_SM = 2;
constexpr int MAX_BINS = 1024;

__global__ void count(const int* input, int* histogram, int N, int num_bins) {
    __shared__ int bins[MAX_BINS];
    for (int b = threadIdx.x; b < num_bins; b += THREADS) bins[b] = 0;
    __syncthreads();

    for (int i = blockIdx.x * THREADS + threadIdx.x; i < N; i += gridDim.x * THREADS) {
        atomicAdd(&bins[input[i]], 1);
    }
    __syncthreads();

    for (int b = threadIdx.x; b < num_bins; b += THREADS) {
        if (bins[b] > 0) atomicAdd(&histogram[b], bins[b]);
    }
}

extern "C" void solve(const int* input, int* histogram, int N, int num_bins) {
    int sms;
    cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
    int blocks = min((N + THREADS - 1) / THREADS, sms * BLOCKS_PER_SM);
    cudaMemset(histogram, 0, num_bins * sizeof(int));
    count<<<blocks, THREADS>>>(input, histogram, N, num_bins);
}
