// Share a warp's edges evenly among its lanes.
// A team of fixed size is too large for a leaf and too small for a hub. Here a warp scans its
// vertices' degrees, which joins their edges into one list, and walks that list side by side. Every
// lane is busy whatever the degrees, and can have several edges in flight.

constexpr int THREADS = 512;
constexpr int WARPS = THREADS / 32;
constexpr int BLOCKS_PER_SM = 2;
constexpr int BATCH = 8;  // edges that a lane has in flight
constexpr int UNVISITED = -1;
constexpr int NONE = -1;
constexpr unsigned ALL_LANES = 0xffffffff;

// An atomic load, for a word that other threads may be changing.
__device__ int peek(const int* address) {
    int value;
    asm volatile("ld.relaxed.gpu.s32 %0, [%1];" : "=r"(value) : "l"(address) : "memory");
    return value;
}

__device__ int warp_scan(int value) {
    int lane = threadIdx.x % 32;
    for (int reach = 1; reach < 32; reach *= 2) {
        int earlier = __shfl_up_sync(ALL_LANES, value, reach);
        if (lane >= reach) value += earlier;
    }
    return value;
}

// The first lane whose `end` is beyond `e`, by binary search.
__device__ int owner_of(int e, int end) {
    int owner = 0;
    for (int step = 16; step > 0; step /= 2) {
        if (__shfl_sync(ALL_LANES, end, owner + step - 1) <= e) owner += step;
    }
    return owner;
}

// Claims the unvisited among a warp's neighbours, and appends them all with one atomic add.
__device__ void visit(const int (&neighbours)[BATCH], int* dist, int level, int* next,
                      int* next_size) {
    int seen[BATCH], claimed = 0;
    for (int k = 0; k < BATCH; k++) {
        seen[k] = neighbours[k] == NONE ? 0 : peek(dist + neighbours[k]);  // cheaper than a swap
    }
    for (int k = 0; k < BATCH; k++) {
        if (seen[k] == UNVISITED) seen[k] = atomicCAS(dist + neighbours[k], UNVISITED, level);
    }
    for (int k = 0; k < BATCH; k++) claimed += seen[k] == UNVISITED;

    int through = warp_scan(claimed), slot = 0;
    if (threadIdx.x % 32 == 31 && through > 0) slot = atomicAdd(next_size, through);
    slot = __shfl_sync(ALL_LANES, slot, 31) + through - claimed;
    for (int k = 0; k < BATCH; k++) {
        if (seen[k] == UNVISITED) next[slot++] = neighbours[k];
    }
}

// The grid expands one frontier. The next one follows it in the queue.
__device__ void expand(const int* row_ptr, const int* col_idx, int* dist, int* frontier, int size,
                       int* next_size, int level) {
    int lane = threadIdx.x % 32;
    int warp = threadIdx.x / 32 * gridDim.x + blockIdx.x, warps = WARPS * gridDim.x;
    int share = min((size + warps - 1) / warps, 32);  // a small frontier is spread over all warps

    for (int base = warp * share; base < size; base += warps * share) {
        int last = 0, degree = 0;
        if (lane < share && base + lane < size) {
            int v = frontier[base + lane];
            last = row_ptr[v + 1];
            degree = last - row_ptr[v];
        }
        int end = warp_scan(degree);  // of this lane's edges, in the warp's joint list
        int edges = __shfl_sync(ALL_LANES, end, 31);

        for (int done = 0; done < edges; done += 32 * BATCH) {
            int neighbours[BATCH];
#pragma unroll
            for (int k = 0; k < BATCH; k++) {
                int e = done + 32 * k + lane;
                int shift = __shfl_sync(ALL_LANES, last - end, owner_of(e, end));
                neighbours[k] = e < edges ? col_idx[e + shift] : NONE;
            }
            visit(neighbours, dist, level, frontier + size, next_size);
        }
    }
}

__global__ void start(int* dist, int* queue, int source) {
    dist[source] = 0;
    queue[0] = source;
}

__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
one_level(const int* row_ptr, const int* col_idx, int* dist, int* frontier, int size,
          int* next_size, int level) {
    expand(row_ptr, col_idx, dist, frontier, size, next_size, level);
}

extern "C" void solve(const int* row_ptr, const int* col_idx, int* dist, int num_vertices,
                      int num_edges, int source) {
    int sms;
    cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);

    int *queue, *sizes;  // sizes[level] counts the vertices at that distance
    cudaMalloc(&queue, num_vertices * sizeof(int));
    cudaMalloc(&sizes, (num_vertices + 1) * sizeof(int));
    cudaMemset(sizes, 0, (num_vertices + 1) * sizeof(int));
    cudaMemset(dist, 0xff, num_vertices * sizeof(int));  // all bits set is UNVISITED
    start<<<1, 1>>>(dist, queue, source);

    int* frontier = queue;
    for (int level = 1, size = 1; size > 0; level++) {
        int blocks = min((size + WARPS - 1) / WARPS, sms * BLOCKS_PER_SM);
        one_level<<<blocks, THREADS>>>(row_ptr, col_idx, dist, frontier, size, sizes + level,
                                       level);
        frontier += size;
        cudaMemcpy(&size, sizes + level, sizeof(int), cudaMemcpyDeviceToHost);
    }

    cudaFree(queue);
    cudaFree(sizes);
}
