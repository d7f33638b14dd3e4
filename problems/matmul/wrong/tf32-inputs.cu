// The inputs are rounded to tf32's ten bits of mantissa, as a tensor core would take them.
// verdict: wrong_answer
// finding: mismatch
// says: half or tf32

__device__ float tf32(float x) {
    return __uint_as_float((__float_as_uint(x) + 0x1000) & 0xffffe000);
}

__global__ void multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= M || col >= N) return;
    float sum = 0.0f;
    for (int k = 0; k < K; k++) sum += tf32(A[row * K + k]) * tf32(B[k * N + col]);
    C[row * N + col] = sum;
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    dim3 grid((N + 15) / 16, (M + 15) / 16);
    multiply<<<grid, dim3(16, 16)>>>(A, B, C, M, N, K);
}
