// The grid is capped at 1024 blocks, and the kernel has no loop to take the elements beyond it.
// verdict: wrong_answer
// finding: mismatch
// says: never written

__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) C[i] = A[i] + B[i];
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<min(1024, (N + 1023) / 1024), 1024>>>(A, B, C, N);
}
