// A row of the output has `rows` elements, not `cols`. The two agree only in a square matrix.
// verdict: memory_error
// finding: out_of_bounds
// line: 9

__global__ void transpose(const float* input, float* output, int rows, int cols) {
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    int r = blockIdx.y * blockDim.y + threadIdx.y;
    if (r < rows && c < cols) output[c * cols + r] = input[r * cols + c];
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    dim3 grid((cols + 15) / 16, (rows + 15) / 16);
    transpose<<<grid, dim3(16, 16)>>>(input, output, rows, cols);
}
