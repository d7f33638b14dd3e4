// A larger tile, loaded all at once.
// Each thread has all its loads in flight before it stores the first. Rows of the tile are twice as
// long too, so when the matrix's rows are not aligned, half as many sectors straddle two tiles.
// Consecutive blocks go along the output's rows, and L2 joins the halves of those sectors.

constexpr int TILE = 64;
constexpr int BLOCK_ROWS = 16;
constexpr int LOADS = TILE / BLOCK_ROWS;  // a thread

__host__ __device__ int tiles(int length) {
    return (length + TILE - 1) / TILE;
}

__global__ void transpose(const float* input, float* output, int rows, int cols) {
    __shared__ float tile[TILE][TILE + 1];
    int top = blockIdx.x % tiles(rows) * TILE, left = blockIdx.x / tiles(rows) * TILE;
    int x = threadIdx.x;

    float values[LOADS];
#pragma unroll
    for (int k = 0; k < LOADS; k++) {
        int y = k * BLOCK_ROWS + threadIdx.y;
        values[k] = top + y < rows && left + x < cols ? input[(top + y) * cols + left + x] : 0.0f;
    }
#pragma unroll
    for (int k = 0; k < LOADS; k++) tile[k * BLOCK_ROWS + threadIdx.y][x] = values[k];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < LOADS; k++) {
        int y = k * BLOCK_ROWS + threadIdx.y;
        if (left + y < cols && top + x < rows) output[(left + y) * rows + top + x] = tile[x][y];
    }
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    int blocks = tiles(rows) * tiles(cols);  // in one dimension, because gridDim.y stops at 65,535
    transpose<<<blocks, dim3(TILE, BLOCK_ROWS)>>>(input, output, rows, cols);
}
