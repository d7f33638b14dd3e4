// Each block stores its own sum, so the result is that of whichever block came last.
// verdict: wrong_answer
// finding: mismatch
// says: right for one block only

constexpr int THREADS = 256;

__global__ void sum(const float* input, float* output, int N) {
    __shared__ float partial[THREADS];
    int t = threadIdx.x, i = blockIdx.x * THREADS + t;
    partial[t] = i < N ? input[i] : 0.0f;
    __syncthreads();
    for (int half = THREADS / 2; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0) output[0] = partial[0];
}

extern "C" void solve(const float* input, float* output, int N) {
    sum<<<(N + THREADS - 1) / THREADS, THREADS>>>(input, output, N);
}
