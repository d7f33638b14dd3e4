#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#define CHECK(condition) (assert(condition), atomicAdd(passed, 1))

template <class Half>
__device__ bool near(Half value, float expected) {
    return fabsf(float(value) - expected) <= fabsf(expected) / 128;
}

template <class Half, class Pair>
__global__ void halves(int* passed) {
    __shared__ Half count;
    __shared__ Pair counts;
    int t = threadIdx.x;
    float x = (t + 1) / 8.0f;
    Half h = x, two = 2.0f, zero = 0.0f;
    Pair pair(h, -h);
    if (t == 0) count = zero, counts = Pair(zero, zero);
    __syncthreads();

    CHECK(float(h + h) == 2 * x && float(h * two - h) == x && float(h / two) == x / 2);
    CHECK(float(__hfma(h, two, h)) == 3 * x && float(__habs(-h)) == x && float(__hmax(h, two)) == fmaxf(x, 2));
    CHECK((h < two) == (x < 2) && !__hisnan(h) && __hisinf(h / zero) && int(h) == int(x));
    CHECK(float(hfloor(h)) == floorf(x) && float(hrint(h)) == rintf(x) && float(Half(double(x))) == x);
    CHECK(near(hexp(h), expf(x)) && near(hlog(h), logf(x)) && near(hsqrt(h), sqrtf(x)) && near(hrcp(h), 1 / x));
    CHECK(near(hsin(h), sinf(x)) && near(hrsqrt(h), rsqrtf(x)) && near(hexp2(h), exp2f(x)));
    CHECK(__high2float(__hfma2(pair, pair, pair)) == float(Half(x * x - x)));
    CHECK(__low2float(__hadd2_sat(pair, pair)) == fminf(2 * x, 1) && near(h2exp(pair).y, expf(-x)));
    CHECK(__hbeq2(__lowhigh2highlow(pair), -pair) && __hgt2_mask(pair, -pair) == 0xFFFF);
    CHECK(__low2float(__shfl_xor_sync(~0u, pair, 1)) == ((t ^ 1) + 1) / 8.0f);
    atomicAdd(&count, two);
    atomicAdd(&counts, Pair(two, -two));
    __syncthreads();
    CHECK(float(count) == 64 && float(counts.y) == -64);
}

__global__ void bytes(int* passed) {
    float x = (threadIdx.x % 4 + 4) * exp2f(threadIdx.x / 4) / 32;
    CHECK(float(__nv_fp8_e4m3(x)) == x && float(__nv_fp8_e5m2(-x)) == -x);
    CHECK(float(__nv_fp8_e4m3(x * 1e6f)) == 448 && float(__nv_fp8_e5m2(double(x) * 1.01)) == x);
    float4 four = __nv_fp8x4_e4m3(make_float4(x, -x, 0, 2 * x)).operator float4();
    CHECK(four.x == x && four.y == -x && four.z == 0 && four.w == 2 * x);
}

extern "C" void solve(int* passed) {
    halves<__half, __half2><<<1, 32>>>(passed);
    halves<__nv_bfloat16, __nv_bfloat162><<<1, 32>>>(passed);
    bytes<<<1, 32>>>(passed);
}
