// No thread of a kernel waits for another. So the same source also compiles as plain C++, for tests without a GPU.

typedef unsigned long long u64;
typedef unsigned short u16;
typedef unsigned char u8;

// Values that are loaded or stored with one instruction.
template <typename T, int COUNT>
struct alignas(sizeof(T) * COUNT) Vector {
    T lanes[COUNT];
};

#ifdef __CUDACC__

#define KERNEL extern "C" __global__ void
#define FUNCTION __device__ __forceinline__
#define UNROLL _Pragma("unroll")
#define FOR_EACH_THREAD(index, count) \
    for (int index = blockIdx.x * blockDim.x + threadIdx.x; index < (count); index += gridDim.x * blockDim.x)

#else

#include <algorithm>
#include <cmath>
#include <cstring>
using std::abs, std::max, std::min;

#define KERNEL extern "C" void
#define FUNCTION inline
#define UNROLL
#define FOR_EACH_THREAD(index, count) for (int index = 0; index < (count); index++)

#define __popcll __builtin_popcountll
#define __ffsll __builtin_ffsll

inline unsigned __vadd2(unsigned a, unsigned b) { return ((a >> 16) + (b >> 16)) << 16 | u16(a + b); }

template <typename T>
inline T atomicAdd(T* sum, T term) {
    T before = *sum;
    *sum += term;
    return before;
}

#endif

FUNCTION void atomic_add_four(float* sums, const float* terms) {
#if __CUDA_ARCH__ >= 900
    atomicAdd((float4*)sums, make_float4(terms[0], terms[1], terms[2], terms[3]));
#else
    for (int lane = 0; lane < 4; lane++) atomicAdd(sums + lane, terms[lane]);
#endif
}

template <typename To, typename From>
FUNCTION To bit_cast(From from) {
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

template <typename T>
FUNCTION T clamp(T value, T least, T most) {
    return min(max(value, least), most);
}
