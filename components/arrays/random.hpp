#pragma once

#include "../support/choice.hpp"
#include "../support/point_formula.hpp"
#include "../support/random.hpp"

namespace components {

/// UDOP Random
/// An array of random numbers: "uniform" from low up to but not including high, or "normal" with a mean and a
/// standard deviation. Give its "shape", such as [64, 64]. Each token is new, and a seed repeats them all on any
/// hardware; give independent nodes different seeds.
/// TYPE T = int8|int16|int32|int64|uint8|uint16|uint32|uint64|float|double|complex64|complex128 default(double)
/// - T[shape...] out
/// PARAM string distribution = uniform
/// PARAM double low = 0
/// PARAM double high = 1
/// PARAM double mean = 0
/// PARAM double deviation = 1
/// PARAM int64 seed = 0
/// SPLIT shape
/// CATEGORY Arrays

template <class T>
struct Uniform {
    double low, width;
    T top;  // The last value before `high`, which rounding could otherwise reach.

    Uniform(double low, double high) : low(low), width(high - low) {
        if (!(width > 0 && std::isfinite(width)))
            throw std::invalid_argument("low must be less than high, and both must be finite");
        if constexpr (std::is_integral_v<T>)
            top = convert<T>(std::ceil(high) - 1);
        else
            top = std::nextafter(static_cast<T>(high), static_cast<T>(low));
    }

    UDOP_HOST_DEVICE T operator()(const RandomSequence& sequence, long position) const {
        const double value = low + width * sequence.uniform(position);
        return lesser(convert<T>(std::is_integral_v<T> ? std::floor(value) : value), top);
    }
};

template <class T>
struct Normal {
    double mean, deviation;

    Normal(double mean, double deviation) : mean(mean), deviation(deviation) {
        if (deviation < 0) throw std::invalid_argument("deviation must not be negative");
    }

    UDOP_HOST_DEVICE T operator()(const RandomSequence& sequence, long position) const {
        return convert<T>(mean + deviation * sequence.normal(position));
    }
};

// A point's number depends on its place in the whole token, and not on the box.
template <class T, class Distribution>
class Draw {
public:
    Draw(const Array<T>& out, const RandomSequence& sequence, const Distribution& distribution)
        : out_(out), sequence_(sequence), distribution_(distribution) {
        long points = 1;
        for (int axis = out.rank - 1; axis >= 0; points *= out.extent[axis--]) dense_stride_[axis] = points;
    }

    [[nodiscard]] Region fold(const Region& box) const { return join_rows(box, out_.stride, dense_stride_); }

    UDOP_HOST_DEVICE void operator()(const Index& first, long x) const {
        long position = 0;
        for (int axis = 0; axis < udop::most_axes; axis++) position += first[axis] * dense_stride_[axis];
        position += x;
        if constexpr (is_complex<T>)
            row(out_, first)[x] =
                T(distribution_(sequence_, 2 * position), distribution_(sequence_, 2 * position + 1));
        else
            row(out_, first)[x] = distribution_(sequence_, position);
    }

private:
    Array<T> out_;
    RandomSequence sequence_;
    Distribution distribution_;
    Index dense_stride_{};
};

// Inside a loop the firing stays the same, so the iteration must count too.
inline RandomSequence sequence_of_token(long seed, long firing, long iteration) {
    const RandomBits key = RandomSequence(seed, firing).bits(iteration);
    return {std::uint64_t{key.a} << 32 | key.b, std::uint64_t{key.c} << 32 | key.d};
}

struct RandomSettings {
    const char* distribution;
    double low, high, mean, deviation;
};

// Calls `run(formula)`.
template <class T, class Run>
void with_draw(const Array<T>& out, const RandomSequence& sequence, const RandomSettings& settings, Run run) {
    enum class Kind { uniform, normal };
    if (choose<Kind>("distribution", settings.distribution, {"uniform", "normal"}) == Kind::uniform)
        run(Draw(out, sequence, Uniform<Part<T>>(settings.low, settings.high)));
    else
        run(Draw(out, sequence, Normal<Part<T>>(settings.mean, settings.deviation)));
}

}  // namespace components
