// One thread for each row.
// Rows are independent, so each thread runs the sequential code on its own. Subtracting the row's
// maximum keeps expf from overflowing. But a warp's lanes are a whole row apart in memory, and a
// matrix with few rows leaves most of the GPU idle.

constexpr int THREADS = 128;

__global__ void softmax(const float* input, float* output, int rows, int cols) {
    int row = blockIdx.x * THREADS + threadIdx.x;
    if (row >= rows) return;
    const float* x = input + row * cols;
    float* y = output + row * cols;

    float peak = x[0];
    for (int c = 1; c < cols; c++) peak = fmaxf(peak, x[c]);
    float sum = 0.0f;
    for (int c = 0; c < cols; c++) sum += expf(x[c] - peak);
    float scale = 1.0f / sum;
    for (int c = 0; c < cols; c++) y[c] = expf(x[c] - peak) * scale;
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    softmax<<<(rows + THREADS - 1) / THREADS, THREADS>>>(input, output, rows, cols);
}
