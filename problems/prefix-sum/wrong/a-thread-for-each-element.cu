// The whole array goes to one block, but a block has at most 1024 threads.
// verdict: launch_error
// finding: bad_launch
// line: 21

__global__ void scan(const float* input, float* output, int N) {
    extern __shared__ float sums[];
    int t = threadIdx.x;
    sums[t] = input[t];
    __syncthreads();
    for (int reach = 1; reach < N; reach *= 2) {
        float earlier = t >= reach ? sums[t - reach] : 0.0f;
        __syncthreads();
        sums[t] += earlier;
        __syncthreads();
    }
    output[t] = sums[t];
}

extern "C" void solve(const float* input, float* output, int N) {
    scan<<<1, N, N * sizeof(float)>>>(input, output, N);
}
