// What no rung uses: recursion, pointers to functions, the heap, printf, constants and managed memory.
#include <cstdio>
#include <vector>

__constant__ float weights[4] = {1, 2, 3, 4};
__device__ int depth(int n) { return n < 2 ? n : depth(n - 1) + depth(n - 2); }
__device__ __noinline__ float twice(float x) { return 2 * x; }
__device__ __noinline__ float same(float x) { return x; }
__device__ float (*steps[2])(float) = {twice, same};

struct Span {
    const float* data;
    int size;
};

__global__ void kernel(Span span, float* output) {
    extern __shared__ float tile[];
    float own[8];
    for (int k = 0; k < 8; k++) own[k] = weights[k % 4];
    int t = threadIdx.x;
    tile[t] = t < span.size ? steps[t % 2](span.data[t]) : own[(t + span.size) % 8];
    __syncthreads();
    if (t == 0) {
        int* heap = (int*)malloc(8);
        heap[1] = depth(span.size % 5);
        printf("%s %d %f\n", "depth", heap[1], tile[1]);
        assert(heap[1] < 9);
        free(heap);
        atomicAdd(output, tile[blockDim.x - 1]);
    }
}

extern "C" void solve(const float* input, float* output, int N) {
    std::vector<float> host(4, 1.0f);
    float* managed;
    cudaMallocManaged(&managed, 16);
    managed[0] = 0;
    cudaMemcpyToSymbol(weights, host.data(), 16);
    kernel<<<2, 48, 48 * sizeof(float)>>>({input, N}, managed);
    cudaDeviceSynchronize();
    printf("%5.2f\n", managed[0]);
    cudaMemcpy(output, managed, 4, cudaMemcpyDefault);
    cudaFree(managed);
}
