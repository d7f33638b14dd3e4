// The grid's x counts rows, while the kernel's x runs along the columns.
// verdict: wrong_answer
// finding: mismatch
// says: never written

__global__ void transpose(const float* input, float* output, int rows, int cols) {
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    int r = blockIdx.y * blockDim.y + threadIdx.y;
    if (r < rows && c < cols) output[c * rows + r] = input[r * cols + c];
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    dim3 grid((rows + 15) / 16, (cols + 15) / 16);
    transpose<<<grid, dim3(16, 16)>>>(input, output, rows, cols);
}
