// A plain increment is a read and then a write, so threads that share a bin lose each other's counts.
// verdict: wrong_answer
// finding: race
// line: 9
// says: atomicAdd

__global__ void count(const int* input, int* histogram, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) histogram[input[i]]++;
}

extern "C" void solve(const int* input, int* histogram, int N, int num_bins) {
    cudaMemset(histogram, 0, num_bins * sizeof(int));
    count<<<(N + 255) / 256, 256>>>(input, histogram, N);
}
