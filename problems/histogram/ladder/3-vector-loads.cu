// Four values to a load.
// With the atomics on the chip, the limit is the input: each thread waits for 4 bytes, counts them,
// and only then asks for more. An int4 keeps four times as much in flight.

constexpr int THREADS = 1024;
constexpr int BLOCKS_PER_SM = 2;
constexpr int MAX_BINS = 1024;

__global__ void count(const int* input, int* histogram, int N, int num_bins) {
    __shared__ int bins[MAX_BINS];
    for (int b = threadIdx.x; b < num_bins; b += THREADS) bins[b] = 0;
    __syncthreads();

    int thread = blockIdx.x * THREADS + threadIdx.x;
    for (int i = thread; i < N / 4; i += gridDim.x * THREADS) {
        int4 v = reinterpret_cast<const int4*>(input)[i];
        atomicAdd(&bins[v.x], 1);
        atomicAdd(&bins[v.y], 1);
        atomicAdd(&bins[v.z], 1);
        atomicAdd(&bins[v.w], 1);
    }
    if (thread < N % 4) atomicAdd(&bins[input[N - 1 - thread]], 1);
    __syncthreads();

    for (int b = threadIdx.x; b < num_bins; b += THREADS) {
        if (bins[b] > 0) atomicAdd(&histogram[b], bins[b]);
    }
}

extern "C" void solve(const int* input, int* histogram, int N, int num_bins) {
    int sms;
    cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
    int blocks = min((N + 4 * THREADS - 1) / (4 * THREADS), sms * BLOCKS_PER_SM);
    cudaMemset(histogram, 0, num_bins * sizeof(int));
    count<<<blocks, THREADS>>>(input, histogram, N, num_bins);
}
