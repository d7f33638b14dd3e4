// Myers' bit vectors. A thread owns 32 rows, as the differences between each cell and the one above it.
// One block sweeps the whole table that way, each thread a group of columns behind the one before, and keeps
// only each group's edges. From those, a second kernel fills in all the groups at once.

constexpr int MOST_LETTERS = 8192;
constexpr int COLUMNS = 8;  // of a group

// Neighbouring cells differ by one at most, so a bit in each of two words describes a cell.
struct Changes {
    unsigned rises, falls;
};

// Thirty-two letters of `a`, which have two bits each, and the latest column of their rows.
struct Strip {
    unsigned low_bits, high_bits;
    Changes down;  // from the row above. Bit 0 is the first row.

    // Moves one column on. `upper` and `lower` hold changes from the left, along the strip's two edges:
    // this takes the highest bit out of the one, and shifts a lowest bit into the other.
    __device__ void advance(int letter, Changes& upper, Changes& lower) {
        unsigned matches = (letter & 1 ? low_bits : ~low_bits) & (letter & 2 ? high_bits : ~high_bits);
        // A cell equals its diagonal neighbour at a match, or after a fall. The carry passes that down the rises.
        unsigned seeds = matches | down.falls | upper.falls >> 31;
        unsigned level = (((seeds & down.rises) + down.rises) ^ down.rises) | seeds;
        Changes across = {down.falls | ~(level | down.rises), down.rises & level};
        Changes above = shift_in(across, upper);
        down = {above.falls | ~(level | above.rises), above.rises & level};
        lower = shift_in(lower, across);
        upper = shift_in(upper, {});
    }

    static __device__ Changes shift_in(Changes to, Changes from) {
        return {__funnelshift_l(from.rises, to.rises, 1), __funnelshift_l(from.falls, to.falls, 1)};
    }
};

// All that it takes to work a group out again.
struct alignas(16) Edges {
    Changes left;
    unsigned short upper_rises, upper_falls;
    int corner;
};

__global__ void sweep(const unsigned char* a, const unsigned char* b, uint2* bits, Edges* edges, int M, int N) {
    __shared__ __align__(16) unsigned char letters[MOST_LETTERS];
    __shared__ Changes passed[2][MOST_LETTERS / 32 + 1];  // along each strip's upper edge
    int own = threadIdx.x, strips = (M + 31) / 32, groups = (N + COLUMNS - 1) / COLUMNS, corner = 32 * own;
#pragma unroll 8
    for (int j = own; j < groups * COLUMNS; j += blockDim.x) letters[j] = b[min(j, N - 1)];
    Strip strip = {0, 0, {~0u, 0}};  // the column of the empty prefix
#pragma unroll
    for (int r = 0; r < 32; r++) {
        unsigned letter = a[min(32 * own + r, M - 1)];
        strip.low_bits |= (letter & 1) << r;
        strip.high_bits |= (letter >> 1) << r;
    }
    bits[own] = {strip.low_bits, strip.high_bits};
    if (own == 0) passed[0][0] = passed[1][0] = {(1u << COLUMNS) - 1, 0};

    for (int step = 0; step < groups + strips - 1; step++) {
        __syncthreads();
        int group = step - own;
        if (group < 0 || group >= groups || own >= strips) continue;
        Changes upper = passed[step % 2][own], lower = {};
        // They are stored by the step that made them, which keeps the stores coalesced.
        edges[step * strips + own] = {strip.down, (unsigned short)upper.rises, (unsigned short)upper.falls, corner};
        corner += __popc(upper.rises) - __popc(upper.falls);
        upper = {upper.rises << (32 - COLUMNS), upper.falls << (32 - COLUMNS)};
#pragma unroll
        for (int c = 0; c < COLUMNS; c++) strip.advance(letters[group * COLUMNS + c], upper, lower);
        passed[(step + 1) % 2][own + 1] = lower;
    }
}

// A thread for each column of each strip.
__global__ void expand(const unsigned char* b, const uint2* bits, const Edges* edges, int* table, int M, int N) {
    int j = blockIdx.x * blockDim.x + threadIdx.x, own = blockIdx.y;
    if (j >= N) return;
    Edges known = edges[(j / COLUMNS + own) * gridDim.y + own];
    Strip strip = {bits[own].x, bits[own].y, known.left};
    Changes upper = {unsigned(known.upper_rises) << (32 - COLUMNS), unsigned(known.upper_falls) << (32 - COLUMNS)};
    Changes lower = {};
    int value = known.corner;
    for (int column = j - j % COLUMNS; column <= j; column++) {
        value += (upper.rises >> 31) - (upper.falls >> 31);
        strip.advance(b[column], upper, lower);
    }
    for (int r = 0; r < min(32, M - 32 * own); r++) {
        value += (strip.down.rises >> r & 1) - (strip.down.falls >> r & 1);
        table[(32 * own + r) * N + j] = value;
    }
}

extern "C" void solve(const unsigned char* a, const unsigned char* b, int* table, int M, int N) {
    int strips = (M + 31) / 32, threads = (strips + 31) / 32 * 32;
    uint2* bits;
    Edges* edges;
    cudaMalloc(&bits, threads * sizeof(uint2));
    cudaMalloc(&edges, (N / COLUMNS + strips) * strips * sizeof(Edges));
    sweep<<<1, threads>>>(a, b, bits, edges, M, N);
    expand<<<dim3((N + 255) / 256, strips), 256>>>(b, bits, edges, table, M, N);
    cudaFree(bits);
    cudaFree(edges);
}
