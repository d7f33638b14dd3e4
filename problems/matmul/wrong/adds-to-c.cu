// The products are added straight to C, which was never zeroed.
// verdict: wrong_answer
// finding: mismatch
// says: cudaMemset(C, 0

__global__ void multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= M || col >= N) return;
    for (int k = 0; k < K; k++) C[row * N + col] += A[row * K + k] * B[k * N + col];
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    dim3 grid((N + 15) / 16, (M + 15) / 16);
    multiply<<<grid, dim3(16, 16)>>>(A, B, C, M, N, K);
}
