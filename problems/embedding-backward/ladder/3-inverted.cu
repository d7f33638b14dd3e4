// List each word's tokens, and gather their rows: the table is written once.
// Tokens that do not fit their word's list are scattered afterwards.

constexpr int THREADS = 192;
constexpr int LIST = 16;

template <int WIDTH>
struct alignas(4 * WIDTH) Pack {
    float at[WIDTH];
};

__global__ void invert(const int* ids, int* counts, int* lists, int* spilled, int* spills, int tokens) {
    int token = blockIdx.x * blockDim.x + threadIdx.x;
    if (token >= tokens) return;
    int word = ids[token], place = atomicAdd(&counts[word], 1);
    if (place < LIST) lists[word * LIST + place] = token;
    else spilled[atomicAdd(spills, 1)] = token;
}

template <typename P>
__global__ void gather(const P* __restrict__ grad, P* __restrict__ table, const int* __restrict__ counts,
                       const int* __restrict__ lists, int packs) {
    int word = blockIdx.x, count = min(counts[word], LIST);
    for (int pack = threadIdx.x; pack < packs; pack += THREADS) {
        P sum = {};
#pragma unroll 4
        for (int place = 0; place < count; place++) {
            P loaded = grad[lists[word * LIST + place] * packs + pack];
            for (int w = 0; w < sizeof(P) / sizeof(float); w++) sum.at[w] += loaded.at[w];
        }
        table[word * packs + pack] = sum;
    }
}

__global__ void scatter(const int* ids, const float* __restrict__ grad, float* __restrict__ table,
                        const int* spilled, const int* spills, int dim) {
    for (int k = blockIdx.x; k < *spills; k += gridDim.x) {
        int token = spilled[k], word = ids[token];
#pragma unroll 4
        for (int d = threadIdx.x; d < dim; d += THREADS) atomicAdd(&table[word * dim + d], grad[token * dim + d]);
    }
}

extern "C" void solve(const int* ids, const float* grad, float* table, int tokens, int words, int dim) {
    int* spills;
    cudaMalloc(&spills, sizeof(int) * (1 + words + words * LIST + tokens));
    int *counts = spills + 1, *lists = counts + words, *spilled = lists + words * LIST;
    cudaMemset(spills, 0, sizeof(int) * (1 + words));
    invert<<<(tokens + 255) / 256, 256>>>(ids, counts, lists, spilled, spills, tokens);
    if (dim % 4 == 0) gather<<<words, THREADS>>>((const Pack<4>*)grad, (Pack<4>*)table, counts, lists, dim / 4);
    else gather<<<words, THREADS>>>((const Pack<1>*)grad, (Pack<1>*)table, counts, lists, dim);
    scatter<<<(tokens + 63) / 64, THREADS>>>(ids, grad, table, spilled, spills, dim);
    cudaFree(spills);
}
