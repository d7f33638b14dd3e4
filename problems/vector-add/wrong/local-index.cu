// Every block adds the first 256 elements, because the index leaves out blockIdx.
// verdict: wrong_answer
// finding: mismatch
// says: blockIdx.x * blockDim.x + threadIdx.x

__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = threadIdx.x;
    if (i < N) C[i] = A[i] + B[i];
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<(N + 255) / 256, 256>>>(A, B, C, N);
}
