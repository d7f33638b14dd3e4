// Each block reverses its own tile, but the tiles stay where they were.
// verdict: wrong_answer
// finding: mismatch
// says: right for one block only

constexpr int THREADS = 256;

__global__ void reverse(float* data, int N) {
    __shared__ float tile[THREADS];
    int start = blockIdx.x * THREADS, count = min(THREADS, N - start), t = threadIdx.x;
    if (t < count) tile[t] = data[start + t];
    __syncthreads();
    if (t < count) data[start + t] = tile[count - 1 - t];
}

extern "C" void solve(float* data, int N) {
    reverse<<<(N + THREADS - 1) / THREADS, THREADS>>>(data, N);
}
