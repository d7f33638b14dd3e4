// Read, wait, then write. But the barrier holds only one block, and the mirror image is in another.
// verdict: wrong_answer
// finding: race
// line: 9
// says: No barrier spans blocks

__global__ void reverse(float* data, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float value = i < N ? data[N - 1 - i] : 0.0f;
    __syncthreads();
    if (i < N) data[i] = value;
}

extern "C" void solve(float* data, int N) {
    reverse<<<(N + 255) / 256, 256>>>(data, N);
}
