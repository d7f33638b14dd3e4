// Each block scans its own part, and nobody adds the totals of the parts before it.
// verdict: wrong_answer
// finding: mismatch
// says: right for one block only

constexpr int THREADS = 256;

__global__ void scan(const float* input, float* output, int N) {
    __shared__ float sums[THREADS];
    int t = threadIdx.x, i = blockIdx.x * THREADS + t;
    sums[t] = i < N ? input[i] : 0.0f;
    __syncthreads();
    for (int reach = 1; reach < THREADS; reach *= 2) {
        float earlier = t >= reach ? sums[t - reach] : 0.0f;
        __syncthreads();
        sums[t] += earlier;
        __syncthreads();
    }
    if (i < N) output[i] = sums[t];
}

extern "C" void solve(const float* input, float* output, int N) {
    scan<<<(N + THREADS - 1) / THREADS, THREADS>>>(input, output, N);
}
