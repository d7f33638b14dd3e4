// Several pairs to a thread, all loaded before any is stored.
// One swap keeps 8 bytes in flight, too few to cover memory's latency. A float4 would help only
// when N is a multiple of 4, because otherwise the far end is misaligned. Independent scalar loads
// do the same job for every N.

constexpr int THREADS = 512;
constexpr int PAIRS = 8;  // a thread
constexpr int TILE = THREADS * PAIRS;

__global__ void reverse(float* data, int N) {
    int first = blockIdx.x * TILE + threadIdx.x;
    float front[PAIRS], back[PAIRS];

#pragma unroll
    for (int k = 0; k < PAIRS; k++) {
        int i = first + k * THREADS;  // a block apart, so that a warp's lanes stay side by side
        if (i < N / 2) {
            front[k] = data[i];
            back[k] = data[N - 1 - i];
        }
    }
#pragma unroll
    for (int k = 0; k < PAIRS; k++) {
        int i = first + k * THREADS;
        if (i < N / 2) {
            data[i] = back[k];
            data[N - 1 - i] = front[k];
        }
    }
}

extern "C" void solve(float* data, int N) {
    int pairs = N / 2;
    if (pairs == 0) return;  // a launch of no blocks is an error
    reverse<<<(pairs + TILE - 1) / TILE, THREADS>>>(data, N);
}
