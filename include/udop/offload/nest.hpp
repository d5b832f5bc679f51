// The iterations of a nest of loops, and the threads that share them.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "udop/offload/operators.hpp"

namespace udop::offload {

enum class Test { less, less_equal, greater, greater_equal, unequal };

/// The values of one loop's variable.
struct Axis {
    long first = 0;
    long step = 1;
    long trips = 0;

    [[nodiscard]] UDOP_ANYWHERE long at(long trip) const { return first + trip * step; }
};

/// T is the type in which the loop compares.
template <class T>
UDOP_ANYWHERE Axis axis(T first, Test test, T bound, long step) {
    const bool rises = test == Test::unequal ? step > 0 : test == Test::less || test == Test::less_equal;
    const bool is_closed = test == Test::less_equal || test == Test::greater_equal;
    const T low = rises ? first : bound, high = rises ? bound : first;
    const long stride = rises ? step : -step;
    if (high < low || (high == low && !is_closed) || stride <= 0) return {};
    const unsigned long reach =
        static_cast<unsigned long>(high) - static_cast<unsigned long>(low) - !is_closed;
    return {static_cast<long>(first), step, static_cast<long>(reach / stride + 1)};
}

/// Neighbouring threads differ in the last axis.
template <int Rank>
struct Nest {
    Axis axes[Rank];
    double operations = 0;  ///< An estimate for one iteration.

    [[nodiscard]] UDOP_ANYWHERE long size() const {
        long product = 1;
        for (const Axis& axis : axes) product *= axis.trips;
        return product;
    }

    template <class Index>
    UDOP_ANYWHERE void locate(Index index, long (&values)[Rank]) const {
        for (int place = Rank - 1; place > 0; place--) {
            const auto trips = static_cast<Index>(axes[place].trips);
            values[place] = axes[place].at(index % trips);
            index /= trips;
        }
        values[0] = axes[0].at(index);
    }
};

/// How a subscript changes with one loop.
struct Stride {
    long factor;
    Axis axis;
};

/// Whether no two iterations of these loops give one subscript.
inline bool never_meet(std::initializer_list<Stride> strides) {
    std::vector<std::pair<long, long>> steps;
    for (const Stride& stride : strides)
        if (stride.axis.trips > 1)
            steps.emplace_back(std::abs(stride.factor * stride.axis.step), stride.axis.trips);
    std::sort(steps.begin(), steps.end());
    long reach = 0;
    for (const auto& [step, trips] : steps) {
        if (step <= reach) return false;
        reach += step * (trips - 1);
    }
    return true;
}

constexpr int warp_size = 32;

/// One of the threads that run an iteration together, and share its inner loops. They are a warp, or one alone.
struct Lane {
    int index = 0;
    int count = 1;

    [[nodiscard]] UDOP_ANYWHERE bool leads() const { return index == 0; }

    /// Runs its share of a loop. The host goes backwards, so that a false proof of independence shows without a GPU.
    template <class Body>
    UDOP_ANYWHERE void share(const Axis& axis, Body body) const {
#ifdef __CUDA_ARCH__
        // Idle lanes at first have each later turn start at a multiple of the warp's size, as a cache line does.
        const long idle = axis.step == 1 && axis.trips >= 3 * warp_size ? axis.first & (warp_size - 1) : 0;
        long trip = index - idle;
        if (trip >= 0 && trip < axis.trips) body(axis.at(trip));
#pragma unroll 1  // One trip's loads already fill the registers.
        for (trip += warp_size; trip < axis.trips; trip += warp_size) body(axis.at(trip));
#else
        for (long trip = axis.trips - 1; trip >= 0; trip--) body(axis.at(trip));
#endif
    }

    UDOP_ANYWHERE void meet() const {
#ifdef __CUDA_ARCH__
        if (count > 1) __syncwarp();
#endif
    }

    template <class Operator, class T>
    UDOP_ANYWHERE void begin_reduction(T& value) const {
        if (!leads()) value = Operator::template identity<T>();
    }

    template <class Operator, class T>
    UDOP_ANYWHERE void end_reduction([[maybe_unused]] T& value) const {
#ifdef __CUDA_ARCH__
        for (int distance = count / 2; distance > 0; distance /= 2)
            combine<Operator>(value, __shfl_xor_sync(~0U, value, distance));
#endif
    }
};

/// The Sums of a loop without reductions.
struct NoSums {
    UDOP_ANYWHERE void merge(const NoSums& /*other*/) {}
};

}  // namespace udop::offload
