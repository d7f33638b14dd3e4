// Double the reach at every launch (Hillis and Steele's scan).
// If each element holds the sum of the last d inputs, adding the element d places back makes that
// 2d. So log2(N) launches finish the job, though each one moves the whole array. A step reads one
// buffer and writes another, because in place it would race with its neighbours.

constexpr int THREADS = 256;

__global__ void step(const float* from, float* to, int N, int reach) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < N) to[i] = i >= reach ? from[i - reach] + from[i] : from[i];
}

extern "C" void solve(const float* input, float* output, int N) {
    int steps = 1;
    while ((1 << steps) < N) steps++;

    float* scratch;
    cudaMalloc(&scratch, N * sizeof(float));
    const float* from = input;
    for (int s = 0; s < steps; s++) {
        float* to = (steps - s) % 2 == 1 ? output : scratch;  // the last step writes the output
        step<<<(N + THREADS - 1) / THREADS, THREADS>>>(from, to, N, 1 << s);
        from = to;
    }
    cudaFree(scratch);
}
