// Sixteen bytes to a load.
// Memory runs at full speed only with enough bytes in flight to cover its latency, and two floats
// a thread are too few. A float4 asks for four times as much with the same instruction. The
// thread that meets the end of the array adds its last one to three elements singly.

constexpr int THREADS = 256;
constexpr int TILE = 4 * THREADS;

__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = blockIdx.x * TILE + 4 * threadIdx.x;
    if (i + 4 <= N) {
        float4 a = *reinterpret_cast<const float4*>(A + i);
        float4 b = *reinterpret_cast<const float4*>(B + i);
        *reinterpret_cast<float4*>(C + i) = make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
    } else {
        for (; i < N; i++) C[i] = A[i] + B[i];
    }
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<(N + TILE - 1) / TILE, THREADS>>>(A, B, C, N);
}
