// Find the tiles' totals first, so that the output is written once.
// Scanning and then adding writes the array twice. A first pass that only sums each tile writes
// next to nothing, and the second can then start every tile from its true offset: 12 bytes an
// element in place of 16. Tiles are large and move as float4s, to keep memory busy.

constexpr int THREADS = 256;
constexpr int WARPS = THREADS / 32;
constexpr int LOADS = 4;  // float4s a thread
constexpr int TILE = THREADS * LOADS * 4;
constexpr unsigned ALL_LANES = 0xffffffff;

__device__ float4 plus(float4 v, float s) {
    return make_float4(v.x + s, v.y + s, v.z + s, v.w + s);
}

__device__ float4 load4(const float* data, int i, int N) {
    if (i + 4 <= N) return *reinterpret_cast<const float4*>(data + i);
    return make_float4(i < N ? data[i] : 0.0f, i + 1 < N ? data[i + 1] : 0.0f,
                       i + 2 < N ? data[i + 2] : 0.0f, 0.0f);
}

__device__ void store4(float* data, int i, int N, float4 v) {
    if (i + 4 <= N) {
        *reinterpret_cast<float4*>(data + i) = v;
    } else {
        if (i < N) data[i] = v.x;
        if (i + 1 < N) data[i + 1] = v.y;
        if (i + 2 < N) data[i + 2] = v.z;
    }
}

__device__ float warp_sum(float value) {
    for (int offset = 16; offset > 0; offset /= 2) {
        value += __shfl_xor_sync(ALL_LANES, value, offset);
    }
    return value;
}

// Scans a warp's 128 consecutive values in place, starting from `carry`. Returns the next carry.
__device__ float warp_scan(float4& v, float carry) {
    int lane = threadIdx.x % 32;
    v.y += v.x;
    v.z += v.y;
    v.w += v.z;
    float through = v.w;
    for (int reach = 1; reach < 32; reach *= 2) {
        float earlier = __shfl_up_sync(ALL_LANES, through, reach);
        if (lane >= reach) through += earlier;
    }
    float before = __shfl_up_sync(ALL_LANES, through, 1);
    v = plus(v, lane == 0 ? carry : carry + before);
    return __shfl_sync(ALL_LANES, v.w, 31);
}

__global__ void sum_tiles(const float* input, float* totals, int N) {
    __shared__ float warp_totals[WARPS];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    int first = blockIdx.x * TILE + threadIdx.x * 4;

    float4 v[LOADS];
#pragma unroll
    for (int k = 0; k < LOADS; k++) v[k] = load4(input, first + k * THREADS * 4, N);
    float total = 0.0f;
#pragma unroll
    for (int k = 0; k < LOADS; k++) total += (v[k].x + v[k].y) + (v[k].z + v[k].w);

    total = warp_sum(total);
    if (lane == 0) warp_totals[warp] = total;
    __syncthreads();
    if (warp == 0) {
        total = warp_sum(lane < WARPS ? warp_totals[lane] : 0.0f);
        if (lane == 0) totals[blockIdx.x] = total;
    }
}

__global__ void scan_tiles(const float* input, float* output, const float* scanned_totals, int N) {
    __shared__ float warp_totals[WARPS];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    int first = blockIdx.x * TILE + warp * LOADS * 128 + lane * 4;  // a warp takes one stretch

    float4 v[LOADS];
#pragma unroll
    for (int k = 0; k < LOADS; k++) v[k] = load4(input, first + k * 128, N);
    float carry = 0.0f;
#pragma unroll
    for (int k = 0; k < LOADS; k++) carry = warp_scan(v[k], carry);
    if (lane == 0) warp_totals[warp] = carry;
    __syncthreads();

    float offset = warp_sum(lane < warp ? warp_totals[lane] : 0.0f);
    if (blockIdx.x > 0) offset += scanned_totals[blockIdx.x - 1];
#pragma unroll
    for (int k = 0; k < LOADS; k++) store4(output, first + k * 128, N, plus(v[k], offset));
}

void scan(const float* input, float* output, int N) {
    int tiles = (N + TILE - 1) / TILE;
    float* totals;
    cudaMalloc(&totals, tiles * sizeof(float));
    if (tiles > 1) {
        sum_tiles<<<tiles, THREADS>>>(input, totals, N);
        scan(totals, totals, tiles);
    }
    scan_tiles<<<tiles, THREADS>>>(input, output, totals, N);
    cudaFree(totals);
}

extern "C" void solve(const float* input, float* output, int N) {
    scan(input, output, N);
}
