void solve(float* data, int N) {
    for (int i = 0; i < N / 2; i++) {
        float kept = data[i];
        data[i] = data[N - 1 - i];
        data[N - 1 - i] = kept;
    }
}
