// Each element gets the sum of those before it, without its own input.
// verdict: wrong_answer
// finding: mismatch
// says: exclusive scan

__global__ void scan(const float* input, float* output, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) return;
    float sum = 0.0f;
    for (int j = 0; j < i; j++) sum += input[j];
    output[i] = sum;
}

extern "C" void solve(const float* input, float* output, int N) {
    scan<<<(N + 255) / 256, 256>>>(input, output, N);
}
