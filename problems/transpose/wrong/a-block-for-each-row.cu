// One row for each blockIdx.y, but a grid has at most 65,535 blocks along y.
// verdict: launch_error
// finding: bad_launch
// line: 14

__global__ void transpose(const float* input, float* output, int rows, int cols) {
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    int r = blockIdx.y * blockDim.y + threadIdx.y;
    if (r < rows && c < cols) output[c * rows + r] = input[r * cols + c];
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    dim3 grid((cols + 31) / 32, rows);
    transpose<<<grid, 32>>>(input, output, rows, cols);
}
