// The two ways in which a GPU thread reads and writes for a Cursor. Each is made from the part of the row that
// is in the box, [begin, end), counted from the thread's first point. Coefficients are read with streaming
// loads, which leave the cache to the pressure.
#pragma once

#include <algorithm>
#include <cstdint>

#include "fields.hpp"

namespace himeno {

struct OnePoint {
    static constexpr int width = 1;

    __device__ OnePoint(long /*begin*/, long /*end*/) {}
    __device__ float near(const float* at, long dk) const { return __ldg(at + dk); }
    __device__ float once(const float* at) const { return __ldcs(at); }
    __device__ void store(float* at, float value) const { *at = value; }
    __device__ float sum_of_squares(float value) const { return value * value; }
};

struct Quad : float4 {
    Quad() = default;
    __device__ Quad(float4 values) : float4(values) {}
    __device__ Quad(float x, float y, float z, float w) : float4{x, y, z, w} {}
};

__device__ inline Quad operator+(Quad a, Quad b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
__device__ inline Quad operator-(Quad a, Quad b) { return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w}; }
__device__ inline Quad operator*(Quad a, Quad b) { return {a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w}; }
__device__ inline Quad operator*(float a, Quad b) { return Quad(a, a, a, a) * b; }

// For rows that start at multiples of 16 bytes. Such a load is safe if any of its four points is there, and
// what it brings from outside the box is never stored or summed.
class FourPoints {
public:
    static constexpr int width = 4;

    __device__ FourPoints(long begin, long end) : begin_(max(begin, 0L)), end_(min(end, long{width})) {}

    __device__ Quad near(const float* at, long dk) const {
        const float4 here = __ldg(reinterpret_cast<const float4*>(at));
        if (dk < 0) return {has(0) ? __ldg(at - 1) : 0, here.x, here.y, here.z};
        if (dk > 0) return {here.y, here.z, here.w, has(3) ? __ldg(at + width) : 0};
        return here;
    }

    __device__ Quad once(const float* at) const { return __ldcs(reinterpret_cast<const float4*>(at)); }

    __device__ void store(float* at, Quad value) const {
        if (has(0) && has(3)) return __stwb(reinterpret_cast<float4*>(at), value);
        if (has(0)) at[0] = value.x;
        if (has(1)) at[1] = value.y;
        if (has(2)) at[2] = value.z;
        if (has(3)) at[3] = value.w;
    }

    __device__ float sum_of_squares(Quad value) const {
        const Quad square = value * value;
        return (has(0) ? square.x : 0) + (has(1) ? square.y : 0) + (has(2) ? square.z : 0) +
               (has(3) ? square.w : 0);
    }

private:
    __device__ bool has(int point) const { return point >= begin_ && point < end_; }

    int begin_, end_;
};

template <class T, int Rank>
bool has_aligned_rows(const View<T, Rank>& view) {
    return reinterpret_cast<std::uintptr_t>(view.origin) % sizeof(float4) == 0 &&
           std::all_of(view.stride, view.stride + Rank - 1, [](long stride) { return stride % 4 == 0; });
}

inline bool have_aligned_rows(const Fields<const float>& fields, const View<float, 3>& next) {
    const auto all = [](const auto&... views) { return (has_aligned_rows(views) && ...); };
    return all(fields.p, fields.a, fields.b, fields.c, fields.bnd, fields.wrk, next);
}

}  // namespace himeno
