// One thread for each element.
// No iteration needs another, so the loop index becomes the thread's index. The grid is rounded
// up to whole blocks, and the guard keeps the spare threads off the end of the arrays.

constexpr int THREADS = 256;

__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < N) C[i] = A[i] + B[i];
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<(N + THREADS - 1) / THREADS, THREADS>>>(A, B, C, N);
}
