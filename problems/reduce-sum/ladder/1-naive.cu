// One atomic add for each element.
// Every iteration updates the same total, so the update has to be atomic, and the total has to
// start at zero. This is correct, but N additions to one address still happen one at a time.

constexpr int THREADS = 256;

__global__ void sum(const float* input, float* output, int N) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < N) atomicAdd(output, input[i]);
}

extern "C" void solve(const float* input, float* output, int N) {
    cudaMemset(output, 0, sizeof(float));
    sum<<<(N + THREADS - 1) / THREADS, THREADS>>>(input, output, N);
}
