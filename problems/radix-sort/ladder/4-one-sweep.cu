// One read counts the digits of all four passes. A pass then needs only the counts of the earlier tiles,
// which a thread for each digit finds by looking back. A tile publishes its counts before it ranks its keys.

constexpr int DIGITS = 256;
constexpr int THREADS = DIGITS;  // so that a thread can stand for a digit
constexpr int WARPS = THREADS / 32;
constexpr int ITEMS = 23;  // of each thread
constexpr int TILE = THREADS * ITEMS;
constexpr unsigned ALL_LANES = 0xffffffff;
constexpr int PASSES = 4;

// A count leaves two bits of its word free, which say what it counts. Zero is a tile that has not said yet.
constexpr unsigned OWN = 1u << 30, WITH_EARLIER = 1u << 31, COUNT = OWN - 1;

__device__ int digit_of(unsigned key, int shift) { return key >> shift & (DIGITS - 1); }

__device__ int warp_scan(int sum) {
    for (int reach = 1; reach < 32; reach *= 2) {
        int earlier = __shfl_up_sync(ALL_LANES, sum, reach);
        if (threadIdx.x % 32 >= reach) sum += earlier;
    }
    return sum;
}

// The sum over the threads before this one.
__device__ int block_scan(int own) {
    __shared__ int of_warps[WARPS];
    int warp = threadIdx.x / 32, sum = warp_scan(own);
    if (threadIdx.x % 32 == 31) of_warps[warp] = sum;
    __syncthreads();
    for (int other = 0; other < warp; other++) sum += of_warps[other];
    return sum - own;
}

// The next of this warp's places for the digit. The lanes that share it take theirs together, in order.
__device__ int take_place(int digit, int* places) {
    unsigned peers = ALL_LANES, lane = threadIdx.x % 32;
#pragma unroll
    for (int bit = 1; bit < DIGITS; bit *= 2) {
        unsigned with_bit = __ballot_sync(ALL_LANES, digit & bit);
        peers &= digit & bit ? with_bit : ~with_bit;
    }
    int peers_before = __popc(peers & ((1u << lane) - 1)), earlier = 0;
    if (peers_before == 0) earlier = atomicAdd(places + digit, __popc(peers));
    return __shfl_sync(ALL_LANES, earlier, __ffs(peers) - 1) + peers_before;
}

__global__ void count_digits(const unsigned* __restrict__ keys, int* totals, int N) {
    __shared__ int counts[PASSES][DIGITS];
    int t = threadIdx.x, first = blockIdx.x * THREADS + t;
    auto count = [&](unsigned key) {
        for (int pass = 0; pass < PASSES; pass++) atomicAdd(&counts[pass][digit_of(key, 8 * pass)], 1);
    };
    for (int pass = 0; pass < PASSES; pass++) counts[pass][t] = 0;
    __syncthreads();
    if (first < N % 4) count(keys[N - 1 - first]);
    for (int quad = first; quad < N / 4; quad += gridDim.x * THREADS) {
        uint4 four = reinterpret_cast<const uint4*>(keys)[quad];
        count(four.x), count(four.y), count(four.z), count(four.w);
    }
    __syncthreads();
    for (int pass = 0; pass < PASSES; pass++) atomicAdd(totals + pass * DIGITS + t, counts[pass][t]);
}

__global__ void scan_digits(int* totals) {
    int i = blockIdx.x * DIGITS + threadIdx.x;
    totals[i] = block_scan(totals[i]);
}

// How many keys with this thread's digit the earlier tiles hold.
__device__ int look_back(const unsigned* words, int tile) {
    int before = 0;
    for (int other = tile - 1; other >= 0; other--) {
        const unsigned* at = words + other * DIGITS + threadIdx.x;
        unsigned word;
        do {
            asm volatile("ld.relaxed.gpu.u32 %0, [%1];" : "=r"(word) : "l"(at) : "memory");
        } while (word == 0);
        before += word & COUNT;
        if (word & WITH_EARLIER) break;
    }
    return before;
}

__global__ void __launch_bounds__(THREADS, 4)
scatter(const unsigned* from, unsigned* to, unsigned* words, const int* starts, int shift, int N) {
    __shared__ int counts[WARPS][DIGITS], shifts[DIGITS];  // `shifts` leads from a place in the tile to one in `to`
    __shared__ unsigned staged[TILE];
    int t = threadIdx.x, warp = t / 32;
    __shared__ int tile;
    if (t == 0) tile = atomicAdd(words + gridDim.x * DIGITS, 1);  // so a block waits only for running blocks
    for (int w = 0; w < WARPS; w++) counts[w][t] = 0;
    __syncthreads();

    // Padding is the largest key, so it ranks last and displaces nothing.
    int first = tile * TILE + warp * ITEMS * 32 + t % 32;
    unsigned keys[ITEMS];
#pragma unroll
    for (int k = 0; k < ITEMS; k++) keys[k] = 32 * k < N - first ? from[first + 32 * k] : ~0u;
#pragma unroll
    for (int k = 0; k < ITEMS; k++) atomicAdd(&counts[warp][digit_of(keys[k], shift)], 1);
    __syncthreads();

    int in_tile = 0;
    for (int w = 0; w < WARPS; w++) in_tile += counts[w][t];
    atomicExch(words + tile * DIGITS + t, OWN | in_tile);
    int start_in_tile = block_scan(in_tile), place = start_in_tile;
    for (int w = 0; w < WARPS; w++) {
        int count = counts[w][t];
        counts[w][t] = place;
        place += count;
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < ITEMS; k++) staged[take_place(digit_of(keys[k], shift), counts[warp])] = keys[k];
    int before = look_back(words, tile);
    atomicExch(words + tile * DIGITS + t, WITH_EARLIER | (before + in_tile));
    shifts[t] = starts[t] + before - start_in_tile;
    __syncthreads();

#pragma unroll
    for (int k = 0; k < ITEMS; k++) {
        int i = k * THREADS + t;
        if (i < N - tile * TILE) to[shifts[digit_of(staged[i], shift)] + i] = staged[i];
    }
}

extern "C" void solve(const unsigned* keys, unsigned* sorted, int N) {
    int tiles = (N + TILE - 1) / TILE, in_a_pass = (tiles + 1) * DIGITS, *starts;  // the last row hands out the tiles
    unsigned *spare, *words;
    cudaMalloc(&spare, N * sizeof(unsigned));
    cudaMalloc(&starts, PASSES * DIGITS * sizeof(int));
    cudaMalloc(&words, PASSES * in_a_pass * sizeof(unsigned));
    cudaMemset(starts, 0, PASSES * DIGITS * sizeof(int));
    cudaMemset(words, 0, PASSES * in_a_pass * sizeof(unsigned));
    count_digits<<<min(tiles, 1024), THREADS>>>(keys, starts, N);
    scan_digits<<<PASSES, THREADS>>>(starts);
    const unsigned* from = keys;
    for (int pass = 0; pass < PASSES; pass++) {
        unsigned* to = pass % 2 == 0 ? spare : sorted;
        scatter<<<tiles, THREADS>>>(from, to, words + pass * in_a_pass, starts + pass * DIGITS, 8 * pass, N);
        from = to;
    }
    cudaFree(spare);
    cudaFree(starts);
    cudaFree(words);
}
