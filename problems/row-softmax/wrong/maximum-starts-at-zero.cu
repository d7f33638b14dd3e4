// The maximum starts at zero, so in a row far below zero every exp vanishes.
// verdict: wrong_answer
// finding: mismatch
// says: -INFINITY

__global__ void softmax(const float* input, float* output, int rows, int cols) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) return;
    const float* x = input + row * cols;
    float peak = 0.0f;
    for (int c = 0; c < cols; c++) peak = fmaxf(peak, x[c]);
    float sum = 0.0f;
    for (int c = 0; c < cols; c++) sum += expf(x[c] - peak);
    for (int c = 0; c < cols; c++) output[row * cols + c] = expf(x[c] - peak) / sum;
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    softmax<<<(rows + 127) / 128, 128>>>(input, output, rows, cols);
}
