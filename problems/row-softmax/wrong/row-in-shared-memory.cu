// The whole row is kept in shared memory, which a wide row does not fit.
// verdict: launch_error
// finding: bad_launch
// line: 18

__global__ void softmax(const float* input, float* output, int cols) {
    extern __shared__ float x[];
    for (int c = threadIdx.x; c < cols; c += 32) x[c] = input[blockIdx.x * cols + c];
    float peak = -INFINITY, sum = 0.0f;
    for (int c = threadIdx.x; c < cols; c += 32) peak = fmaxf(peak, x[c]);
    for (int lanes = 16; lanes > 0; lanes /= 2) peak = fmaxf(peak, __shfl_xor_sync(~0u, peak, lanes));
    for (int c = threadIdx.x; c < cols; c += 32) sum += expf(x[c] - peak);
    for (int lanes = 16; lanes > 0; lanes /= 2) sum += __shfl_xor_sync(~0u, sum, lanes);
    for (int c = threadIdx.x; c < cols; c += 32) output[blockIdx.x * cols + c] = expf(x[c] - peak) / sum;
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    softmax<<<rows, 32, cols * sizeof(float)>>>(input, output, cols);
}
