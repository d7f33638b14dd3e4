// One thread for each element.
// A warp reads 32 neighbours in a row, which is 4 sectors. It writes them down a column, which is
// 32 sectors with 4 useful bytes in each.

constexpr int THREADS = 256;

__global__ void transpose(const float* input, float* output, int rows, int cols) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    int row = i / cols, col = i % cols;
    if (row < rows) output[col * rows + row] = input[row * cols + col];
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    transpose<<<(rows * cols + THREADS - 1) / THREADS, THREADS>>>(input, output, rows, cols);
}
