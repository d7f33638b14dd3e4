// One pass, with decoupled look-back (Merrill and Garland's scan).
// A block keeps its tile in registers and publishes the tile's total at once. It then adds up the
// totals of the tiles before it, going back only until it meets one that already knows its whole
// prefix. Every element is read once and written once, as in a copy.

constexpr int THREADS = 256;
constexpr int WARPS = THREADS / 32;
constexpr int LOADS = 4;  // float4s a thread
constexpr int TILE = THREADS * LOADS * 4;
constexpr unsigned ALL_LANES = 0xffffffff;

// A tile's state and its sum share one 64-bit word. They arrive together, so no fence is needed.
using Status = unsigned long long;
enum State : unsigned { PENDING, TILE_TOTAL, WHOLE_PREFIX };

__device__ void publish(Status* status, State state, float sum) {
    atomicExch(status, Status(state) << 32 | __float_as_uint(sum));
}

// An atomic load. The compiler could lift a plain one out of the waiting loop.
__device__ State peek(const Status* status, float& sum) {
    Status word;
    asm volatile("ld.relaxed.gpu.u64 %0, [%1];" : "=l"(word) : "l"(status) : "memory");
    sum = __uint_as_float(unsigned(word));
    return State(word >> 32);
}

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

// The sum of all the tiles before `tile`. A warp inspects 32 at a time, the nearest in lane 0.
__device__ float look_back(const Status* statuses, int tile) {
    int lane = threadIdx.x % 32;
    float prefix = 0.0f;
    for (int other = tile - 1 - lane;; other -= 32) {
        State state = WHOLE_PREFIX;  // before the first tile, the prefix is zero
        float sum = 0.0f;
        do {
            if (other >= 0) state = peek(statuses + other, sum);
        } while (__any_sync(ALL_LANES, state == PENDING));

        unsigned whole = __ballot_sync(ALL_LANES, state == WHOLE_PREFIX);
        int lanes_needed = whole ? __ffs(whole) : 32;
        prefix += warp_sum(lane < lanes_needed ? sum : 0.0f);
        if (whole) return prefix;
    }
}

__global__ void __launch_bounds__(THREADS)
scan(const float* input, float* output, int N, Status* statuses, Status* next_tile) {
    __shared__ int tile;
    __shared__ float warp_totals[WARPS], tile_prefix;
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;

    // Tiles go to blocks in the order that they start, which need not be blockIdx's. So a block
    // only ever waits for blocks that are already running.
    if (threadIdx.x == 0) tile = atomicAdd(next_tile, 1);
    __syncthreads();
    int first = tile * TILE + warp * LOADS * 128 + lane * 4;  // a warp takes one stretch

    float4 v[LOADS];
#pragma unroll
    for (int k = 0; k < LOADS; k++) v[k] = load4(input, first + k * 128, N);
    float carry = 0.0f;
#pragma unroll
    for (int k = 0; k < LOADS; k++) carry = warp_scan(v[k], carry);
    if (lane == 0) warp_totals[warp] = carry;
    __syncthreads();

    if (warp == 0) {
        float total = warp_sum(lane < WARPS ? warp_totals[lane] : 0.0f);
        if (lane == 0) publish(statuses + tile, TILE_TOTAL, total);
        float prefix = look_back(statuses, tile);
        if (lane == 0) {
            publish(statuses + tile, WHOLE_PREFIX, prefix + total);
            tile_prefix = prefix;
        }
    }
    float offset = warp_sum(lane < warp ? warp_totals[lane] : 0.0f);
    __syncthreads();

    offset += tile_prefix;
#pragma unroll
    for (int k = 0; k < LOADS; k++) store4(output, first + k * 128, N, plus(v[k], offset));
}

extern "C" void solve(const float* input, float* output, int N) {
    int tiles = (N + TILE - 1) / TILE;
    size_t bytes = (tiles + 1) * sizeof(Status);  // the last word is the tile counter
    Status* statuses;
    cudaMalloc(&statuses, bytes);
    cudaMemset(statuses, 0, bytes);
    scan<<<tiles, THREADS>>>(input, output, N, statuses, statuses + tiles);
    cudaFree(statuses);
}
