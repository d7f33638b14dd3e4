// A thread takes 16 points through four stages in registers, so a block passes its 4,096 points through
// shared memory three times and not twelve. A smaller radix makes up the stages that are left over.

constexpr int TILE = 4096;
constexpr int THREADS = TILE / 16;

__device__ float2 times(float2 a, float2 b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }

// e^(-2 pi i k / 16) times v, for k below 8. Once the loops are unrolled, k is a constant.
__device__ __forceinline__ float2 turn(float2 v, int k) {
    constexpr float COSINES[] = {1.0f, 0.92387953f, 0.70710678f, 0.38268343f, 0.0f};
    if (k >= 4) v = {v.y, -v.x};
    return k % 4 == 0 ? v : times(v, {COSINES[k % 4], -COSINES[4 - k % 4]});
}

// The transform of R points in registers.
template <int R>
__device__ __forceinline__ void small_transform(float2 (&v)[R]) {
    if constexpr (R > 1) {
        float2 even[R / 2], odd[R / 2];
#pragma unroll
        for (int k = 0; k < R / 2; k++) even[k] = v[2 * k], odd[k] = v[2 * k + 1];
        small_transform(even);
        small_transform(odd);
#pragma unroll
        for (int k = 0; k < R / 2; k++) {
            float2 turned = turn(odd[k], k * 16 / R);
            v[k] = {even[k].x + turned.x, even[k].y + turned.y};
            v[k + R / 2] = {even[k].x - turned.x, even[k].y - turned.y};
        }
    }
}

// A gap after every 16 points keeps stores with a stride of 16 on different banks.
__device__ unsigned padded(unsigned i) { return i + i / 16; }

// Joins transforms of `done` points, R at a time, in Stockham's order.
template <int R>
__device__ __forceinline__ void pass(float2* tile, unsigned done, unsigned N) {
    float2 v[16 / R][R];
#pragma unroll
    for (int e = 0; e < 16 / R; e++) {
        unsigned i = e * THREADS + threadIdx.x, j = i & (N / R - 1);
#pragma unroll
        for (int r = 0; r < R; r++) v[e][r] = tile[padded(R * (i - j) + j + r * (N / R))];
    }
    __syncthreads();  // every point is in a register, so the tile can be overwritten
#pragma unroll
    for (int e = 0; e < 16 / R; e++) {
        unsigned i = e * THREADS + threadIdx.x, k = i & (done - 1);
        if (done > 1) {
            float2 step, w;
            sincospif(__fdividef(-2.0f * k, R * done), &step.y, &step.x);
            w = step;
#pragma unroll
            for (int r = 1; r < R; r++, w = times(w, step)) v[e][r] = times(v[e][r], w);
        }
        small_transform(v[e]);
#pragma unroll
        for (int r = 0; r < R; r++) tile[padded(R * (i - k) + k + r * done)] = v[e][r];
    }
    __syncthreads();
}

__global__ void __launch_bounds__(THREADS, 3) transform(const float2* signals, float2* spectra, int N, int points) {
    __shared__ float2 tile[TILE + TILE / 16];
    int t = threadIdx.x, first = blockIdx.x * TILE + t, done = 1;
    float2 loaded[16];
#pragma unroll
    for (int i = 0; i < 16; i++) loaded[i] = i * THREADS < points - first ? signals[first + i * THREADS] : float2{};
#pragma unroll
    for (int i = 0; i < 16; i++) tile[padded(i * THREADS + t)] = loaded[i];
    __syncthreads();

#pragma unroll 1
    for (; 16 * done <= N; done *= 16) pass<16>(tile, done, N);
    if (8 * done == N) pass<8>(tile, done, N);
    if (4 * done == N) pass<4>(tile, done, N);
    if (2 * done == N) pass<2>(tile, done, N);

#pragma unroll
    for (int i = 0; i < 16; i++) {
        if (i * THREADS < points - first) spectra[first + i * THREADS] = tile[padded(i * THREADS + t)];
    }
}

extern "C" void solve(const float* signals, float* spectra, int batch, int N) {
    int points = batch * N;
    transform<<<(points + TILE - 1) / TILE, THREADS>>>((const float2*)signals, (float2*)spectra, N, points);
}
