#include <math.h>

void solve(const float* input, float* output, int rows, int cols) {
    for (int r = 0; r < rows; r++) {
        const float* x = input + r * cols;
        float* y = output + r * cols;

        float peak = x[0];
        for (int c = 1; c < cols; c++) {
            peak = fmaxf(peak, x[c]);
        }
        float sum = 0.0f;
        for (int c = 0; c < cols; c++) {
            sum += expf(x[c] - peak);
        }
        for (int c = 0; c < cols; c++) {
            y[c] = expf(x[c] - peak) / sum;
        }
    }
}
