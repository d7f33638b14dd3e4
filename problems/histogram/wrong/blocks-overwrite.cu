// Each block stores its private bins over those of the others, where it should add them.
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
    for (int b = threadIdx.x; b < num_bins; b += THREADS) histogram[b] = bins[b];
}

extern "C" void solve(const int* input, int* histogram, int N, int num_bins) {
    count<<<(N + THREADS - 1) / THREADS, THREADS>>>(input, histogram, N, num_bins);
}
