// Each kernel checks itself against a plain loop, and counts the checks that it passed.
#include <cub/block/block_adjacent_difference.cuh>
#include <cub/block/block_exchange.cuh>
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

#define CHECK(condition) (assert(condition), atomicAdd(passed, 1))

constexpr int THREADS = 128, ITEMS = 4, COUNT = THREADS * ITEMS;

// A permutation of 0 .. COUNT - 1.
__device__ int item(int index) { return (index * 37 + 11) % COUNT; }

struct Less {
    __device__ bool operator()(int a, int b) const { return a < b; }
};
struct Minus {
    __device__ int operator()(int a, int b) const { return a - b; }
};

template <class T>
__device__ T sum_of(int first, int last) {
    T sum = 0;
    for (int index = first; index < last; ++index) sum += item(index);
    return sum;
}

template <class T, cub::BlockReduceAlgorithm REDUCE, cub::BlockScanAlgorithm SCAN>
__global__ void sums(int* passed) {
    using Reduce = cub::BlockReduce<T, THREADS, REDUCE>;
    using Scan = cub::BlockScan<T, THREADS, SCAN>;
    __shared__ typename Reduce::TempStorage reducing;
    __shared__ typename Scan::TempStorage scanning;
    __shared__ typename cub::WarpReduce<T>::TempStorage warp_reducing[THREADS / 32];
    __shared__ typename cub::WarpScan<T>::TempStorage warp_scanning[THREADS / 32];
    int t = threadIdx.x, warp = t / 32;
    T mine = item(t), before;

    T total = Reduce(reducing).Sum(mine);
    CHECK(t != 0 || total == sum_of<T>(0, THREADS));
    Scan(scanning).ExclusiveSum(mine, before);
    CHECK(before == sum_of<T>(0, t));
    total = cub::WarpReduce<T>(warp_reducing[warp]).Sum(mine);
    CHECK(t % 32 != 0 || total == sum_of<T>(t, t + 32));
    total = cub::WarpReduce<T>(warp_reducing[warp]).HeadSegmentedSum(mine, t % 4 == 0);
    CHECK(t % 4 != 0 || total == sum_of<T>(t, t + 4));
    cub::WarpScan<T>(warp_scanning[warp]).InclusiveSum(mine, before);
    CHECK(before == sum_of<T>(warp * 32, t + 1));
}

template <class Key>
__global__ void radix_sort(int* passed) {
    using Sort = cub::BlockRadixSort<Key, THREADS, ITEMS, int>;
    __shared__ typename Sort::TempStorage storage;
    Key keys[ITEMS];
    int origins[ITEMS], first = threadIdx.x * ITEMS;
    for (int i = 0; i < ITEMS; ++i) keys[i] = item(origins[i] = first + i) - 100;
    Sort(storage).Sort(keys, origins);
    for (int i = 0; i < ITEMS; ++i) CHECK(keys[i] == first + i - 100 && item(origins[i]) == first + i);
}

__global__ void rearrange(int* passed, int* scratch) {
    using Store = cub::BlockStore<int, THREADS, ITEMS, cub::BLOCK_STORE_WARP_TRANSPOSE>;
    using Load = cub::BlockLoad<int, THREADS, ITEMS, cub::BLOCK_LOAD_VECTORIZE>;
    using Sort = cub::BlockMergeSort<int, THREADS, ITEMS>;
    using Histogram = cub::BlockHistogram<int, THREADS, ITEMS, THREADS>;
    using Difference = cub::BlockAdjacentDifference<int, THREADS>;
    using Exchange = cub::BlockExchange<int, THREADS, ITEMS>;
    __shared__ Store::TempStorage storing;
    __shared__ Load::TempStorage loading;
    __shared__ Sort::TempStorage sorting;
    __shared__ Histogram::TempStorage counting;
    __shared__ Difference::TempStorage subtracting;
    __shared__ Exchange::TempStorage exchanging;
    __shared__ unsigned bins[THREADS];
    int t = threadIdx.x, items[ITEMS], other[ITEMS];

    for (int i = 0; i < ITEMS; ++i) items[i] = item(t * ITEMS + i);
    Store(storing).Store(scratch, items);
    __syncthreads();
    Load(loading).Load(scratch, items);
    for (int i = 0; i < ITEMS; ++i) CHECK(items[i] == item(t * ITEMS + i));
    for (int i = 0; i < ITEMS; ++i) other[i] = items[i] % THREADS;
    Histogram(counting).Histogram(other, bins);
    __syncthreads();
    CHECK(bins[t] == ITEMS);
    Sort(sorting).Sort(items, Less());
    Difference(subtracting).SubtractLeft(items, other, Minus());
    Exchange(exchanging).BlockedToStriped(items, items);
    for (int i = 0; i < ITEMS; ++i) CHECK(items[i] == t + i * THREADS && other[i] == (t + i > 0));
}

extern "C" void solve(int* passed) {
    int* scratch;
    cudaMalloc(&scratch, COUNT * sizeof(int));
    sums<int, cub::BLOCK_REDUCE_WARP_REDUCTIONS, cub::BLOCK_SCAN_WARP_SCANS><<<1, THREADS>>>(passed);
    sums<float, cub::BLOCK_REDUCE_RAKING, cub::BLOCK_SCAN_RAKING><<<1, THREADS>>>(passed);
    sums<double, cub::BLOCK_REDUCE_WARP_REDUCTIONS, cub::BLOCK_SCAN_RAKING_MEMOIZE><<<1, THREADS>>>(passed);
    sums<long long, cub::BLOCK_REDUCE_WARP_REDUCTIONS, cub::BLOCK_SCAN_WARP_SCANS><<<1, THREADS>>>(passed);
    radix_sort<int><<<1, THREADS>>>(passed);
    radix_sort<float><<<1, THREADS>>>(passed);
    rearrange<<<1, THREADS>>>(passed, scratch);
}
