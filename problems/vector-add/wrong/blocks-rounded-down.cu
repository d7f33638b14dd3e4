// N / 256 leaves out the last, partial block, and is no blocks at all for a short array.
// verdict: launch_error
// finding: bad_launch
// line: 12

__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) C[i] = A[i] + B[i];
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<N / 256, 256>>>(A, B, C, N);
}
