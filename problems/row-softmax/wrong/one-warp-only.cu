// Shuffles reduce within a warp, so each warp of the block normalizes by its own sum.
// verdict: wrong_answer
// finding: mismatch
// says: one warp

__global__ void softmax(const float* input, float* output, int cols) {
    const float* x = input + blockIdx.x * cols;
    float peak = -INFINITY, sum = 0.0f;
    for (int c = threadIdx.x; c < cols; c += blockDim.x) peak = fmaxf(peak, x[c]);
    for (int lanes = 16; lanes > 0; lanes /= 2) peak = fmaxf(peak, __shfl_xor_sync(~0u, peak, lanes));
    for (int c = threadIdx.x; c < cols; c += blockDim.x) sum += expf(x[c] - peak);
    for (int lanes = 16; lanes > 0; lanes /= 2) sum += __shfl_xor_sync(~0u, sum, lanes);
    for (int c = threadIdx.x; c < cols; c += blockDim.x) {
        output[blockIdx.x * cols + c] = expf(x[c] - peak) / sum;
    }
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    softmax<<<rows, 128>>>(input, output, cols);
}
