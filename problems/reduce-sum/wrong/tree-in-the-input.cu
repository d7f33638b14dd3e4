// The sum is right, but the tree is built on top of the caller's input.
// verdict: wrong_answer
// finding: input_modified

__global__ void fold(float* values, int half, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i + half < count) values[i] += values[i + half];
}

extern "C" void solve(const float* input, float* output, int N) {
    float* values = const_cast<float*>(input);
    for (int count = N; count > 1; count = (count + 1) / 2) {
        int half = (count + 1) / 2;
        fold<<<(half + 255) / 256, 256>>>(values, half, count);
    }
    cudaMemcpy(output, values, sizeof(float), cudaMemcpyDeviceToDevice);
}
