// A tree in shared memory, then one atomic for each block.
// Addition may be regrouped, so a block folds its values in half again and again, in log2(THREADS)
// steps. The active threads stay packed at the low end, which keeps warps whole and banks distinct.

constexpr int THREADS = 256;

__global__ void sum(const float* input, float* output, int N) {
    __shared__ float partial[THREADS];
    int t = threadIdx.x;
    int i = blockIdx.x * THREADS + t;

    partial[t] = i < N ? input[i] : 0.0f;
    for (int half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half) partial[t] += partial[t + half];
    }
    if (t == 0) atomicAdd(output, partial[0]);
}

extern "C" void solve(const float* input, float* output, int N) {
    cudaMemset(output, 0, sizeof(float));
    sum<<<(N + THREADS - 1) / THREADS, THREADS>>>(input, output, N);
}
