// Every block takes the same number of entries, and stores the rows that start among them.
// What precedes its first row is carried back to an earlier block's row by a last kernel.

constexpr int THREADS = 128;
constexpr int ITEMS = 8;  // of each thread
constexpr int TILE = THREADS * ITEMS;

// The first row that starts in each tile or after it. The last tile also gets the empty rows at the end.
__global__ void find_rows(const int* row_ptr, int* first_rows, int rows, int tiles) {
    int tile = blockIdx.x * THREADS + threadIdx.x, low = 0, high = rows;
    if (tile > tiles) return;
    while (tile < tiles && low < high) {
        int middle = (low + high) / 2;
        if (row_ptr[middle] < tile * TILE) low = middle + 1;
        else high = middle;
    }
    first_rows[tile] = high;
}

// Lanes that are a row apart would often share a bank.
__device__ int padded(int i) { return i + i / 32; }

__global__ void __launch_bounds__(THREADS)
multiply(const int* __restrict__ row_ptr, const int* __restrict__ col_idx, const float* __restrict__ values,
         const float* __restrict__ x, const int* __restrict__ first_rows, float* y, float* carries, int nnz) {
    __shared__ float products[TILE + TILE / 32];
    int t = threadIdx.x, start = blockIdx.x * TILE, length = min(TILE, nnz - start);
    int carried = first_rows[blockIdx.x] - 1, end_row = first_rows[blockIdx.x + 1];
    int columns[ITEMS];
    float factors[ITEMS];
#pragma unroll
    for (int k = 0; k < ITEMS; k++) {
        int e = start + min(k * THREADS + t, length - 1);
        columns[k] = col_idx[e];
        factors[k] = values[e];
    }
#pragma unroll
    for (int k = 0; k < ITEMS; k++) products[padded(k * THREADS + t)] = factors[k] * x[columns[k]];
    __syncthreads();

    // The fewer the rows, the more lanes each gets.
    int shift = 0;
    while (shift < 5 && (end_row - carried) << (shift + 1) <= THREADS) shift++;
    int lanes = 1 << shift, lane = t & (lanes - 1);
    for (int base = carried; base < end_row; base += THREADS >> shift) {
        int row = base + (t >> shift);
        float sum = 0.0f;
        if (row < end_row) {
            int from = row == carried ? 0 : row_ptr[row] - start, to = min(row_ptr[row + 1] - start, length);
            for (int i = from + lane; i < to; i += lanes) sum += products[padded(i)];
        }
        for (int offset = lanes / 2; offset > 0; offset /= 2) sum += __shfl_xor_sync(0xffffffff, sum, offset);
        if (row < end_row && lane == 0) *(row == carried ? carries + blockIdx.x : y + row) = sum;
    }
}

__global__ void add_carries(const int* first_rows, const float* carries, float* y, int tiles) {
    int tile = blockIdx.x * THREADS + threadIdx.x;
    if (tile > 0 && tile < tiles) atomicAdd(y + first_rows[tile] - 1, carries[tile]);
}

extern "C" void solve(const int* row_ptr, const int* col_idx, const float* values, const float* x, float* y, int rows,
                      int cols, int nnz) {
    int tiles = (nnz + TILE - 1) / TILE, blocks = tiles / THREADS + 1, *first_rows;
    float* carries;
    cudaMalloc(&first_rows, (tiles + 1) * sizeof(int));
    cudaMalloc(&carries, tiles * sizeof(float));
    find_rows<<<blocks, THREADS>>>(row_ptr, first_rows, rows, tiles);
    multiply<<<tiles, THREADS>>>(row_ptr, col_idx, values, x, first_rows, y, carries, nnz);
    add_carries<<<blocks, THREADS>>>(first_rows, carries, y, tiles);
    cudaFree(first_rows);
    cudaFree(carries);
}
