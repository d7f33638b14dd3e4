// Each thread merges one bin, but there can be more bins than threads.
// verdict: wrong_answer
// finding: mismatch

constexpr int THREADS = 256;

__global__ void count(const int* input, int* histogram, int N, int num_bins) {
    __shared__ int bins[1024];
    for (int b = threadIdx.x; b < num_bins; b += THREADS) bins[b] = 0;
    __syncthreads();
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < N) atomicAdd(&bins[input[i]], 1);
    __syncthreads();
    if (threadIdx.x < num_bins) atomicAdd(&histogram[threadIdx.x], bins[threadIdx.x]);
}

extern "C" void solve(const int* input, int* histogram, int N, int num_bins) {
    cudaMemset(histogram, 0, num_bins * sizeof(int));
    count<<<(N + THREADS - 1) / THREADS, THREADS>>>(input, histogram, N, num_bins);
}
