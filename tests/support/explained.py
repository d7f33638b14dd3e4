"""Transposes that each have one thing to explain, and what an H100 said about one of them."""

NAIVE = """\
__global__ void transpose(const float* input, float* output, int rows, int cols) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= rows * cols) return;
    float value = input[i];
    output[i % cols * rows + i / cols] = value;
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    transpose<<<(rows * cols + 255) / 256, 256>>>(input, output, rows, cols);
}
"""  # line 5 is uncoalesced

TILED = """\
__global__ void transpose(const float* input, float* output, int rows, int cols) {
    __shared__ float tile[32][32];
    int across = (cols + 31) / 32, x = threadIdx.x;
    int top = blockIdx.x / across * 32, left = blockIdx.x % across * 32;
    for (int y = threadIdx.y; y < 32; y += 8)
        if (top + y < rows && left + x < cols)
            tile[y][x] = input[(top + y) * cols + left + x];
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += 8)
        if (left + y < cols && top + x < rows)
            output[(left + y) * rows + top + x] = tile[x][y];
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    int tiles = (rows + 31) / 32 * ((cols + 31) / 32);
    transpose<<<tiles, dim3(32, 8)>>>(input, output, rows, cols);
}
"""  # line 11 has bank conflicts
RACY = TILED.replace("__syncthreads();", "")  # lines 7 and 11 race
DROPS_THE_TAIL = NAIVE.replace("(rows * cols + 255) / 256", "rows * cols < 256 ? 1 : rows * cols / 256")
