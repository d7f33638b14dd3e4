void solve(const float* input, float* output, int rows, int cols) {
    for (int r = 0; r < rows; r++) {
        for (int c = 0; c < cols; c++) {
            output[c * rows + r] = input[r * cols + c];
        }
    }
}
