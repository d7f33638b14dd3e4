// The formula as written on paper: exp overflows on a large input.
// verdict: wrong_answer
// finding: mismatch
// says: exp overflows

__global__ void softmax(const float* input, float* output, int rows, int cols) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) return;
    const float* x = input + row * cols;
    float sum = 0.0f;
    for (int c = 0; c < cols; c++) sum += expf(x[c]);
    for (int c = 0; c < cols; c++) output[row * cols + c] = expf(x[c]) / sum;
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    softmax<<<(rows + 127) / 128, 128>>>(input, output, rows, cols);
}
