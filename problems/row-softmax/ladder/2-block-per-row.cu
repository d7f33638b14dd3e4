// One block for each row.
// The maximum and the sum are reductions, so a row can be shared out too. Lanes now read side by
// side, and a wide row has many threads. The row is still read three times.

#include <cmath>

constexpr int MAX_THREADS = 1024;

struct Max {
    __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};
struct Sum {
    __device__ float operator()(float a, float b) const { return a + b; }
};

// Every thread gets the result. Each Op has an array of its own, so one barrier is enough.
template <class Op>
__device__ float block_reduce(float value, Op op) {
    __shared__ float of_warp[MAX_THREADS / 32];
    for (int offset = 16; offset > 0; offset /= 2) {
        value = op(value, __shfl_xor_sync(0xffffffff, value, offset));
    }
    if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = value;
    __syncthreads();
    value = of_warp[0];
    for (int w = 1; w < blockDim.x / 32; w++) value = op(value, of_warp[w]);
    return value;
}

__global__ void softmax(const float* input, float* output, int cols) {
    const float* x = input + blockIdx.x * cols;
    float* y = output + blockIdx.x * cols;

    float peak = -INFINITY;
    for (int c = threadIdx.x; c < cols; c += blockDim.x) peak = fmaxf(peak, x[c]);
    peak = block_reduce(peak, Max());

    float sum = 0.0f;
    for (int c = threadIdx.x; c < cols; c += blockDim.x) sum += expf(x[c] - peak);
    float scale = 1.0f / block_reduce(sum, Sum());

    for (int c = threadIdx.x; c < cols; c += blockDim.x) y[c] = expf(x[c] - peak) * scale;
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    int threads = 32;
    while (threads < MAX_THREADS && threads * 8 < cols) threads *= 2;
    softmax<<<rows, threads>>>(input, output, cols);
}
