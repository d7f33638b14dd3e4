// Four elements at a time, with nobody to add the one to three that are left over.
// verdict: wrong_answer
// finding: mismatch
// says: never written

__global__ void add(const float4* A, const float4* B, float4* C, int groups) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= groups) return;
    float4 a = A[i], b = B[i];
    C[i] = make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<N / 1024 + 1, 256>>>((const float4*)A, (const float4*)B, (float4*)C, N / 4);
}
