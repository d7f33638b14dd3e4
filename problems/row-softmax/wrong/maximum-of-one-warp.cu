// The maximum is taken over the first 32 columns only. It cancels, so the result is right until a
// larger element overflows exp.
// verdict: wrong_answer
// finding: mismatch
// says: lone peaks

__global__ void softmax(const float* input, float* output, int cols) {
    const float* x = input + blockIdx.x * cols;
    float peak = threadIdx.x < cols ? x[threadIdx.x] : -INFINITY, sum = 0.0f;
    for (int lanes = 16; lanes > 0; lanes /= 2) peak = fmaxf(peak, __shfl_xor_sync(~0u, peak, lanes));
    for (int c = threadIdx.x; c < cols; c += 32) sum += expf(x[c] - peak);
    for (int lanes = 16; lanes > 0; lanes /= 2) sum += __shfl_xor_sync(~0u, sum, lanes);
    for (int c = threadIdx.x; c < cols; c += 32) output[blockIdx.x * cols + c] = expf(x[c] - peak) / sum;
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    softmax<<<rows, 32>>>(input, output, cols);
}
