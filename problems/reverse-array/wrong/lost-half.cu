// Each thread copies one way only, so the first half's values are lost.
// verdict: wrong_answer
// finding: mismatch
// says: unchanged

__global__ void reverse(float* data, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N / 2) data[i] = data[N - 1 - i];
}

extern "C" void solve(float* data, int N) {
    reverse<<<N / 512 + 1, 256>>>(data, N);
}
