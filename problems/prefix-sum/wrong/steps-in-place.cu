// Each step works in place, so a thread may read a neighbour that has already taken the step.
// verdict: wrong_answer
// finding: race
// line: 9
// says: second array

__global__ void step(float* data, int N, int reach) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= reach && i < N) data[i] += data[i - reach];
}

extern "C" void solve(const float* input, float* output, int N) {
    cudaMemcpy(output, input, N * sizeof(float), cudaMemcpyDeviceToDevice);
    for (int reach = 1; reach < N; reach *= 2) step<<<(N + 255) / 256, 256>>>(output, N, reach);
}
