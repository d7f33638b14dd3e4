// solve runs on the host, and cannot follow a device pointer.
// verdict: memory_error
// finding: host_access
// line: 8

extern "C" void solve(float* data, int N) {
    for (int i = 0; i < N / 2; i++) {
        float left = data[i], right = data[N - 1 - i];
        data[i] = right;
        data[N - 1 - i] = left;
    }
}
