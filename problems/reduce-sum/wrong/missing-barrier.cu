// No barrier between the tree's steps, so a warp adds sums that another has not finished.
// verdict: wrong_answer
// finding: race
// line: 16
// says: __syncthreads()

constexpr int THREADS = 256;

__global__ void sum(const float* input, float* output, int N) {
    __shared__ float partial[THREADS];
    int t = threadIdx.x, i = blockIdx.x * THREADS + t;
    partial[t] = i < N ? input[i] : 0.0f;
    __syncthreads();

    for (int half = THREADS / 2; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
    }
    if (t == 0) atomicAdd(output, partial[0]);
}

extern "C" void solve(const float* input, float* output, int N) {
    cudaMemset(output, 0, sizeof(float));
    sum<<<(N + THREADS - 1) / THREADS, THREADS>>>(input, output, N);
}
