// A plain test and store lets two threads claim one vertex. Both append it, and the queue overflows.
// verdict: memory_error
// finding: race
// line: 14
// says: atomicCAS

__global__ void expand(const int* row_ptr, const int* col_idx, int* dist, int* queue, int* tail,
                       int begin, int end, int level) {
    int i = begin + blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= end) return;
    int v = queue[i];
    for (int e = row_ptr[v]; e < row_ptr[v + 1]; e++) {
        int neighbour = col_idx[e];
        if (dist[neighbour] == -1) {
            dist[neighbour] = level;
            queue[atomicAdd(tail, 1)] = neighbour;
        }
    }
}

extern "C" void solve(const int* row_ptr, const int* col_idx, int* dist, int num_vertices,
                      int num_edges, int source) {
    int *queue, *tail, end = 1;
    cudaMalloc(&queue, num_vertices * sizeof(int));
    cudaMalloc(&tail, sizeof(int));
    cudaMemset(dist, 0xff, num_vertices * sizeof(int));
    cudaMemset(dist + source, 0, sizeof(int));
    cudaMemcpy(queue, &source, sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(tail, &end, sizeof(int), cudaMemcpyHostToDevice);
    for (int level = 1, begin = 0; begin < end; level++) {
        expand<<<(end - begin + 255) / 256, 256>>>(row_ptr, col_idx, dist, queue, tail, begin, end, level);
        begin = end;
        cudaMemcpy(&end, tail, sizeof(int), cudaMemcpyDeviceToHost);
    }
}
