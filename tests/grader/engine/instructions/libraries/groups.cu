#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#define CHECK(condition) (assert(condition), atomicAdd(passed, 1))

namespace cg = cooperative_groups;

constexpr int THREADS = 128;
__device__ int squares[THREADS];

__global__ void tiles(int* passed) {
    __shared__ cg::block_tile_memory<THREADS> memory;
    auto block = cg::this_thread_block(memory);
    auto eight = cg::tiled_partition<8>(block);
    auto warp = cg::tiled_partition<32>(block);
    auto two_warps = cg::tiled_partition<64>(block);
    int t = block.thread_rank(), lane = t % 32;

    CHECK(cg::reduce(eight, t, cg::plus<int>()) == t / 8 * 64 + 28);
    CHECK(cg::reduce(warp, float(t), cg::greater<float>()) == (t | 31));
    CHECK(cg::reduce(two_warps, 1, cg::plus<int>()) == 64);
    CHECK(cg::inclusive_scan(warp, 2.0) == 2 * lane + 2);
    CHECK(cg::exclusive_scan(two_warps, 1) == t % 64);
    CHECK(eight.shfl_xor(t, 1) == (t ^ 1) && eight.ballot(t % 2) == 0xAA);
    CHECK(warp.match_any(t % 2) == 0x55555555u << t % 2);
    CHECK(cg::labeled_partition(warp, t % 4).size() == 8);
    auto third = cg::binary_partition(warp, lane % 3 == 0);
    CHECK(cg::reduce(third, 1.0f, cg::plus<float>()) == (lane % 3 ? 21 : 11));
    CHECK(cg::invoke_one_broadcast(warp, [&] { return t / 32; }) == t / 32);
    if (t % 4 == 1) {
        auto active = cg::coalesced_threads();
        CHECK(cg::exclusive_scan(active, 1) == active.thread_rank() && active.shfl(t, 0) % 4 == 1);
    }
    squares[t] = t * t;
}

__global__ void staged(int* passed) {
    __shared__ __align__(16) int tile[THREADS];
    auto block = cg::this_thread_block();
    int t = block.thread_rank();
    cg::memcpy_async(block, tile, squares, sizeof tile);
    cg::wait(block);
    CHECK(tile[t ^ 77] == (t ^ 77) * (t ^ 77));
    block.barrier_wait(block.barrier_arrive());
}

__global__ void whole_grid(int* passed) {
    auto grid = cg::this_grid();
    squares[grid.thread_rank()] = -1;
    grid.sync();
    CHECK(squares[THREADS - 1 - grid.thread_rank()] == -1);
}

extern "C" void solve(int* passed) {
    tiles<<<1, THREADS>>>(passed);
    staged<<<1, THREADS>>>(passed);
    void* arguments[] = {&passed};
    cudaLaunchCooperativeKernel((void*)whole_grid, 4, THREADS / 4, arguments);
}
