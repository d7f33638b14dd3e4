#include <stdlib.h>

void solve(const int* row_ptr, const int* col_idx, int* dist, int num_vertices, int num_edges, int source) {
    for (int v = 0; v < num_vertices; v++) {
        dist[v] = -1;
    }
    int* queue = (int*)malloc(num_vertices * sizeof(int));
    int head = 0, tail = 0;
    dist[source] = 0;
    queue[tail++] = source;

    while (head < tail) {
        int v = queue[head++];
        for (int e = row_ptr[v]; e < row_ptr[v + 1]; e++) {
            int neighbour = col_idx[e];
            if (dist[neighbour] == -1) {
                dist[neighbour] = dist[v] + 1;
                queue[tail++] = neighbour;
            }
        }
    }
    free(queue);
}
