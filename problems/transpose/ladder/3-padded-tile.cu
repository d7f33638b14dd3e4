// Pad the tile by one column.
// With rows of 32 floats, a whole column of the tile lies in one bank, and a warp reads it in 32
// turns. With rows of 33, each row starts one bank further on, and the column takes one turn.

constexpr int TILE = 32;
constexpr int BLOCK_ROWS = 8;

__host__ __device__ int tiles(int length) {
    return (length + TILE - 1) / TILE;
}

__global__ void transpose(const float* input, float* output, int rows, int cols) {
    __shared__ float tile[TILE][TILE + 1];
    int top = blockIdx.x / tiles(cols) * TILE, left = blockIdx.x % tiles(cols) * TILE;
    int x = threadIdx.x;

#pragma unroll
    for (int step = 0; step < TILE; step += BLOCK_ROWS) {
        int y = step + threadIdx.y;
        if (top + y < rows && left + x < cols) tile[y][x] = input[(top + y) * cols + left + x];
    }
    __syncthreads();
#pragma unroll
    for (int step = 0; step < TILE; step += BLOCK_ROWS) {
        int y = step + threadIdx.y;
        if (left + y < cols && top + x < rows) output[(left + y) * rows + top + x] = tile[x][y];
    }
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    int blocks = tiles(rows) * tiles(cols);  // in one dimension, because gridDim.y stops at 65,535
    transpose<<<blocks, dim3(TILE, BLOCK_ROWS)>>>(input, output, rows, cols);
}
