// One thread for each value, and an atomic on its bin.
// The data decides which iterations collide, so every increment is atomic. All N of them queue at
// a few addresses in L2, and the more skewed the values, the longer the queue.

constexpr int THREADS = 256;

__global__ void count(const int* input, int* histogram, int N) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < N) atomicAdd(&histogram[input[i]], 1);
}

extern "C" void solve(const int* input, int* histogram, int N, int num_bins) {
    cudaMemset(histogram, 0, num_bins * sizeof(int));
    count<<<(N + THREADS - 1) / THREADS, THREADS>>>(input, histogram, N);
}
