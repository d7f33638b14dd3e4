// A block takes a row of C and a thread takes an element, but a row can be longer than a block.
// verdict: launch_error
// finding: bad_launch

__global__ void matmul(const float* A, const float* B, float* C, int N, int K) {
    float sum = 0.0f;
    for (int k = 0; k < K; k++) sum += A[blockIdx.x * K + k] * B[k * N + threadIdx.x];
    C[blockIdx.x * N + threadIdx.x] = sum;
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    matmul<<<M, N>>>(A, B, C, N, K);
}
