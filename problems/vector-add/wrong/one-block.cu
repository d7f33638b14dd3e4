// One block of 1024 threads covers only the first 1024 elements.
// verdict: wrong_answer
// finding: mismatch
// says: has only 1,024 threads

__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = threadIdx.x;
    if (i < N) C[i] = A[i] + B[i];
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<1, 1024>>>(A, B, C, N);
}
