// The last block loads past the end of the input, where it should take zeros.
// verdict: memory_error
// finding: out_of_bounds
// line: 11

constexpr int THREADS = 256;

__global__ void sum(const float* input, float* output, int N) {
    __shared__ float partial[THREADS];
    int t = threadIdx.x, i = blockIdx.x * THREADS + t;
    partial[t] = input[i];
    __syncthreads();
    for (int half = THREADS / 2; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0) atomicAdd(output, partial[0]);
}

extern "C" void solve(const float* input, float* output, int N) {
    cudaMemset(output, 0, sizeof(float));
    sum<<<(N + THREADS - 1) / THREADS, THREADS>>>(input, output, N);
}
