#include <cooperative_groups.h>
#include <cuda_pipeline.h>

#include <cuda/annotated_ptr>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/semaphore>

#define CHECK(condition) (assert(condition), atomicAdd(passed, 1))

constexpr int THREADS = 64, STAGES = 2, TILES = 5;
__device__ int numbers[TILES * THREADS];
__device__ cuda::binary_semaphore<cuda::thread_scope_device> lock(1);
__device__ int guarded;

struct __align__(16) Wide {
    long long low, high;
};
__device__ Wide wide;

template <class T>
__device__ void count_with(int* passed) {
    __shared__ __align__(8) T sum, largest;
    if (threadIdx.x == 0) sum = largest = 0;
    __syncthreads();
    cuda::atomic_ref<T, cuda::thread_scope_block>(sum).fetch_add(1, cuda::memory_order_acq_rel);
    cuda::atomic_ref<T, cuda::thread_scope_device>(largest).fetch_max(threadIdx.x);
    __syncthreads();
    CHECK((cuda::atomic_ref<T>(sum).load() == THREADS && largest == THREADS - 1));
}

__global__ void atomics(int* passed) {
    count_with<int>(passed);
    count_with<unsigned long long>(passed);
    count_with<float>(passed);
    count_with<double>(passed);
    lock.acquire();
    ++guarded;
    lock.release();
#if __CUDA_ARCH__ >= 900
    Wide seen = {0, 0}, expected;
    do {
        expected = seen;
        seen = atomicCAS(&wide, expected, Wide{expected.low + 1, expected.high - 2});
    } while (seen.low != expected.low);
    __syncthreads();
    assert(wide.low == THREADS && wide.high == -2 * THREADS);
#endif
    __syncthreads();
    CHECK(guarded == THREADS);
    for (int tile = 0; tile < TILES; ++tile) numbers[tile * THREADS + threadIdx.x] = tile * THREADS + threadIdx.x;
}

__global__ void barrier_copies(int* passed) {
    __shared__ __align__(16) int tile[THREADS];
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    auto block = cooperative_groups::this_thread_block();
    if (threadIdx.x == 0) init(&barrier, THREADS);
    block.sync();
    for (int start = 0; start < TILES * THREADS; start += THREADS) {
        if (start % (2 * THREADS))
            cuda::memcpy_async(block, tile, numbers + start, cuda::aligned_size_t<16>(sizeof tile), barrier);
        else
            cuda::memcpy_async(tile + threadIdx.x, numbers + start + threadIdx.x, sizeof(int), barrier);
        barrier.arrive_and_wait();
        CHECK(tile[threadIdx.x ^ 33] == start + (threadIdx.x ^ 33));
        barrier.wait(barrier.arrive());
    }
}

__global__ void pipelined(int* passed) {
    __shared__ __align__(16) int tiles[STAGES][THREADS];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, STAGES> state;
    auto block = cooperative_groups::this_thread_block();
    auto pipeline = cuda::make_pipeline(block, &state);
    for (int used = 0, fetched = 0; used < TILES; ++used) {
        for (; fetched < TILES && fetched < used + STAGES; ++fetched) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, tiles[fetched % STAGES], numbers + fetched * THREADS, sizeof tiles[0], pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        CHECK(tiles[used % STAGES][threadIdx.x ^ 33] == used * THREADS + (threadIdx.x ^ 33));
        pipeline.consumer_release();
    }
}

__global__ void primitives(int* passed) {
    __shared__ int4 quads[THREADS];
    int t = threadIdx.x;
    __pipeline_memcpy_async(&quads[t], numbers + 4 * t, 16, 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    CHECK(quads[t].z == 4 * t + 2 && quads[t].w == 0);
    cuda::annotated_ptr<int, cuda::access_property::streaming> streamed(numbers);
    cuda::apply_access_property(numbers, sizeof numbers, cuda::access_property::persisting());
    CHECK(streamed[t] == t);
}

extern "C" void solve(int* passed) {
    atomics<<<1, THREADS>>>(passed);
    barrier_copies<<<1, THREADS>>>(passed);
    pipelined<<<1, THREADS>>>(passed);
    primitives<<<1, THREADS>>>(passed);
}
