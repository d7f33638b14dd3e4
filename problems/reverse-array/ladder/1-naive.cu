// One thread for each pair.
// A thread for each element would overwrite what its mirror image has yet to read. A thread that
// owns both ends of a swap shares nothing with any other.

constexpr int THREADS = 256;

__global__ void reverse(float* data, int N) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < N / 2) {
        float front = data[i];
        data[i] = data[N - 1 - i];
        data[N - 1 - i] = front;
    }
}

extern "C" void solve(float* data, int N) {
    int pairs = N / 2;
    if (pairs == 0) return;  // a launch of no blocks is an error
    reverse<<<(pairs + THREADS - 1) / THREADS, THREADS>>>(data, N);
}
