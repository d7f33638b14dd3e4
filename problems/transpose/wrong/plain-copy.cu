// Both indices were swapped, so every element goes back where it was.
// verdict: wrong_answer
// finding: mismatch
// says: column by column

__global__ void transpose(const float* input, float* output, int rows, int cols) {
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    int r = blockIdx.y * blockDim.y + threadIdx.y;
    if (r < rows && c < cols) output[c * rows + r] = input[c * rows + r];
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    dim3 grid((cols + 15) / 16, (rows + 15) / 16);
    transpose<<<grid, dim3(16, 16)>>>(input, output, rows, cols);
}
