// A thread reads a column of the tile, which other warps may not have filled yet.
// verdict: wrong_answer
// finding: race
// line: 14
// says: between line 13 and line 14

constexpr int TILE = 32;

__global__ void transpose(const float* input, float* output, int rows, int cols) {
    __shared__ float tile[TILE][TILE + 1];
    int x = threadIdx.x, y = threadIdx.y;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    if (top + y < rows && left + x < cols) tile[y][x] = input[(top + y) * cols + left + x];
    if (left + y < cols && top + x < rows) output[(left + y) * rows + top + x] = tile[x][y];
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    dim3 grid((cols + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    transpose<<<grid, dim3(TILE, TILE)>>>(input, output, rows, cols);
}
