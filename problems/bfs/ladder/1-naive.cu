// One launch for each level, one thread for each vertex.
// Levels depend on each other, but the vertices within one do not. Each thread asks whether its
// vertex is in the frontier and, if so, claims its unvisited neighbours for the next. The host
// reads a flag back to learn whether to go on. Every level pays for a look at every vertex.

constexpr int THREADS = 256;
constexpr int UNVISITED = -1;

__global__ void start(int* dist, bool* frontier, bool* next, int num_vertices, int source) {
    int v = blockIdx.x * THREADS + threadIdx.x;
    if (v >= num_vertices) return;
    dist[v] = v == source ? 0 : UNVISITED;
    frontier[v] = v == source;
    next[v] = false;
}

__global__ void sweep(const int* row_ptr, const int* col_idx, int* dist, bool* frontier, bool* next,
                      int num_vertices, int level, int* deepest) {
    int v = blockIdx.x * THREADS + threadIdx.x;
    if (v >= num_vertices || !frontier[v]) return;
    frontier[v] = false;  // this array is the next level's `next`

    bool found = false;
    for (int e = row_ptr[v]; e < row_ptr[v + 1]; e++) {
        int neighbour = col_idx[e];
        if (atomicCAS(&dist[neighbour], UNVISITED, level) == UNVISITED) {
            next[neighbour] = true;
            found = true;
        }
    }
    if (found) atomicMax(deepest, level);
}

extern "C" void solve(const int* row_ptr, const int* col_idx, int* dist, int num_vertices,
                      int num_edges, int source) {
    bool* frontiers[2];
    int* deepest;
    cudaMalloc(&frontiers[0], num_vertices * sizeof(bool));
    cudaMalloc(&frontiers[1], num_vertices * sizeof(bool));
    cudaMalloc(&deepest, sizeof(int));
    cudaMemset(deepest, 0, sizeof(int));

    int blocks = (num_vertices + THREADS - 1) / THREADS;
    start<<<blocks, THREADS>>>(dist, frontiers[0], frontiers[1], num_vertices, source);
    for (int level = 1, reached = 0; reached == level - 1; level++) {
        sweep<<<blocks, THREADS>>>(row_ptr, col_idx, dist, frontiers[(level - 1) % 2],
                                   frontiers[level % 2], num_vertices, level, deepest);
        cudaMemcpy(&reached, deepest, sizeof(int), cudaMemcpyDeviceToHost);
    }

    cudaFree(frontiers[0]);
    cudaFree(frontiers[1]);
    cudaFree(deepest);
}
