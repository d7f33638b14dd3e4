// The mirror of element i is N - 1 - i. With N - i, thread 0 reaches one past the end.
// verdict: memory_error
// finding: out_of_bounds
// line: 9

__global__ void reverse(float* data, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N / 2) return;
    float left = data[i], right = data[N - i];
    data[i] = right;
    data[N - i] = left;
}

extern "C" void solve(float* data, int N) {
    reverse<<<N / 512 + 1, 256>>>(data, N);
}
