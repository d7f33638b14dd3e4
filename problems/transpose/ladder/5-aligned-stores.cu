// Write whole sectors only.
// Unless 8 divides `rows`, the output's rows start in mid-sector, and half a sector is much dearer
// to write than to read. So each row of the tile slides back to the sector boundary before it. The
// block loads a few more of the input's rows to allow for that, and finds them in L2.

constexpr int TILE = 64;
constexpr int BLOCK_ROWS = 8;
constexpr int SECTOR = 8;  // floats
constexpr int HEIGHT = SECTOR + TILE;
constexpr int LOADS = HEIGHT / BLOCK_ROWS;  // a thread

int tiles(int length) {
    return (length + TILE - 1) / TILE;
}

__global__ void transpose(const float* input, float* output, int rows, int cols, int down) {
    __shared__ float tile[HEIGHT][TILE + 1];
    int top = blockIdx.x % down * TILE - SECTOR, left = blockIdx.x / down * TILE;
    int x = threadIdx.x;

    float values[LOADS];
#pragma unroll
    for (int k = 0; k < LOADS; k++) {
        int row = top + k * BLOCK_ROWS + threadIdx.y, col = left + x;
        values[k] = row >= 0 && row < rows && col < cols ? input[row * cols + col] : 0.0f;
    }
#pragma unroll
    for (int k = 0; k < LOADS; k++) tile[k * BLOCK_ROWS + threadIdx.y][x] = values[k];
    __syncthreads();
#pragma unroll
    for (int step = 0; step < TILE; step += BLOCK_ROWS) {
        int y = step + threadIdx.y, col = left + y;
        int slid = SECTOR + x - col * rows % SECTOR, row = top + slid;
        if (row >= 0 && row < rows && col < cols) output[col * rows + row] = tile[slid][y];
    }
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    int down = tiles(rows + SECTOR - 1);  // the last tile slides back too
    transpose<<<down * tiles(cols), dim3(TILE, BLOCK_ROWS)>>>(input, output, rows, cols, down);
}
