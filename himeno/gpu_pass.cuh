// What a launch of several sweeps is given, and how a thread moves its four points of a row in and out.
#pragma once

#include <cuda_pipeline_primitives.h>

#include "gpu_memory.cuh"
#include "gpu_tiling.cuh"

namespace himeno {

// An array with its strides in bytes. Those of planes and rows have 32 bits, so that finding a point takes three
// instructions. No card has the memory for larger planes.
template <class T>
class Array {
public:
    template <int Rank>
    Array(const View<T, Rank>& view)
        : origin_(reinterpret_cast<std::uintptr_t>(view.origin)),
          component_(view.stride[0] * sizeof(T)),
          plane_(view.stride[Rank - 3] * sizeof(T)),
          row_(view.stride[Rank - 2] * sizeof(T)) {}

    __device__ T* at(unsigned i, unsigned j, unsigned k) const {
        return reinterpret_cast<T*>(advanced(advanced(advanced(origin_, i, plane_), j, row_), k, sizeof(T)));
    }

    // The same point in the next component of a 4-D array.
    __device__ T* after(T* point) const {
        return reinterpret_cast<T*>(reinterpret_cast<std::uintptr_t>(point) + component_);
    }

private:
    // Written out, or the compiler would keep each array's part that no step changes in two registers.
    __device__ static std::uintptr_t advanced(std::uintptr_t address, unsigned count, unsigned stride) {
        asm volatile("mad.wide.u32 %0, %1, %2, %0;" : "+l"(address) : "r"(count), "r"(stride));
        return address;
    }

    std::uintptr_t origin_, component_;
    unsigned plane_, row_;
};

struct Pass {
    Array<const float> p, a, b, c, bnd, wrk;
    Array<float> next;
    Shape shape;
    float omega;
    Tiling tiling;
};

// Some of a thread's four points. `Aligned` says that all rows start at multiples of 16 bytes.
template <bool Aligned>
class Points {
public:
    Points() = default;

    // Those from k on that are in these columns, if the row is wanted at all.
    __device__ Points(int k, Range columns, bool row_is_wanted) {
        const auto before = [&](int column) { return (1U << min(max(column - k, 0), 4)) - 1; };
        bits_ = row_is_wanted ? before(columns.end) & ~before(columns.begin) : 0;
    }

    __device__ bool any() const { return bits_ != 0; }

    __device__ Quad select(Quad these, Quad others) const {
        return {has(0) ? these.x : others.x, has(1) ? these.y : others.y, has(2) ? these.z : others.z,
                has(3) ? these.w : others.w};
    }

    // Starts to copy them to shared memory, given that there are any. One is enough to make a copy of all four
    // safe in an aligned row.
    __device__ void fetch(const float* from, Quad* to) const {
        if constexpr (Aligned) {
            __pipeline_memcpy_async(to, from, sizeof(Quad));
        } else {
#pragma unroll
            for (int dk = 0; dk < 4; dk++)
                if (has(dk)) __pipeline_memcpy_async(&to->x + dk, from + dk, sizeof(float));
        }
    }

    __device__ void store(float* at, Quad values) const {
        if (Aligned && has(0) && has(3)) return __stwb(reinterpret_cast<float4*>(at), values);
        if (has(0)) at[0] = values.x;
        if (has(1)) at[1] = values.y;
        if (has(2)) at[2] = values.z;
        if (has(3)) at[3] = values.w;
    }

private:
    __device__ bool has(int dk) const { return bits_ >> dk & 1; }

    unsigned bits_ = 0;
};

}  // namespace himeno
