// Keep the frontier in a queue, and launch threads only for it.
// The compare-and-swap has one winner for each vertex, and the winner appends it. A level is then a
// stretch of the queue, and the whole search does the sequential code's work: every vertex and
// every edge once. With no threads spent on the rest of the graph, each vertex can have several.

constexpr int THREADS = 256;
constexpr int TEAM = 4;  // threads that share a vertex
constexpr int UNVISITED = -1;

__global__ void start(int* dist, int* queue, int* tail, int source) {
    dist[source] = 0;
    queue[0] = source;
    *tail = 1;
}

__global__ void expand(const int* row_ptr, const int* col_idx, int* dist, int* queue, int* tail,
                       int begin, int end, int level) {
    int i = begin + (blockIdx.x * THREADS + threadIdx.x) / TEAM;
    if (i >= end) return;

    int v = queue[i];
    for (int e = row_ptr[v] + threadIdx.x % TEAM, last = row_ptr[v + 1]; e < last; e += TEAM) {
        int neighbour = col_idx[e];
        if (atomicCAS(&dist[neighbour], UNVISITED, level) == UNVISITED) {
            queue[atomicAdd(tail, 1)] = neighbour;
        }
    }
}

extern "C" void solve(const int* row_ptr, const int* col_idx, int* dist, int num_vertices,
                      int num_edges, int source) {
    int *queue, *tail;
    cudaMalloc(&queue, num_vertices * sizeof(int));  // a vertex joins it at most once
    cudaMalloc(&tail, sizeof(int));
    cudaMemset(dist, 0xff, num_vertices * sizeof(int));  // all bits set is UNVISITED
    start<<<1, 1>>>(dist, queue, tail, source);

    for (int level = 1, begin = 0, end = 1; begin < end; level++) {
        int blocks = ((end - begin) * TEAM + THREADS - 1) / THREADS;
        expand<<<blocks, THREADS>>>(row_ptr, col_idx, dist, queue, tail, begin, end, level);
        begin = end;
        cudaMemcpy(&end, tail, sizeof(int), cudaMemcpyDeviceToHost);
    }

    cudaFree(queue);
    cudaFree(tail);
}
