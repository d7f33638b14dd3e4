// One thread for each element.
// A warp reads 32 neighbours in a row, which is 4 sectors. It writes them down a column, which is
// 32 sectors with 4 useful bytes in each.

constexpr int TILE = 32;
constexpr int BLOCK_ROWS = 8;

__global__ void transpose(const float* input, float* output, int rows, int cols) {
    int col = blockIdx.x * TILE + threadIdx.x;
    int row = blockIdx.y * BLOCK_ROWS + threadIdx.y;
    if (row < rows && col < cols) output[col * rows + row] = input[row * cols + col];
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    dim3 grid((cols + TILE - 1) / TILE, (rows + BLOCK_ROWS - 1) / BLOCK_ROWS);
    transpose<<<grid, dim3(TILE, BLOCK_ROWS)>>>(input, output, rows, cols);
}
