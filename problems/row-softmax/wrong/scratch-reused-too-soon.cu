// Both reductions use one array. A fast warp starts the second while a slow one still reads the first.
// verdict: wrong_answer
// finding: race
// line: 19
// says: __syncthreads()

#include <cmath>

constexpr int THREADS = 128;

__global__ void softmax(const float* input, float* output, int cols) {
    __shared__ float scratch[THREADS];
    const float* x = input + blockIdx.x * cols;

    float peak = -INFINITY, sum = 0.0f;
    for (int c = threadIdx.x; c < cols; c += THREADS) peak = fmaxf(peak, x[c]);
    scratch[threadIdx.x] = peak;
    __syncthreads();
    for (int t = 0; t < THREADS; t++) peak = fmaxf(peak, scratch[t]);

    for (int c = threadIdx.x; c < cols; c += THREADS) sum += expf(x[c] - peak);
    scratch[threadIdx.x] = sum;
    __syncthreads();
    sum = 0.0f;
    for (int t = 0; t < THREADS; t++) sum += scratch[t];

    for (int c = threadIdx.x; c < cols; c += THREADS) output[blockIdx.x * cols + c] = expf(x[c] - peak) / sum;
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    softmax<<<rows, THREADS>>>(input, output, cols);
}
