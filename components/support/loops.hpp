// Runs formulas on a CPU.
#pragma once

#include "point_formula.hpp"

namespace components {

// Calls `visit(first, width)` for each row.
template <class Visitor>
void for_each_row(const Region& box, Visitor visit) {
    const long rows = box.rows();
    const long width = box.width();
    for (long number = 0; number < rows; number++) visit(box.row(number), width);
}

// Evaluates a formula for the points from `begin` to `end` of a row. It takes copies, since the compiler must
// see that no store changes them.
struct Evaluate {
    template <class Formula>
    void operator()(const Formula formula, const Index first, long begin, long end) const {
#pragma omp simd
        for (long x = begin; x < end; x++) formula(first, x);
    }
};

// The same, and reduces the terms. Neighbours go to different lanes, so the loop vectorises as it is written.
template <class Reduction>
class Accumulate {
public:
    using Value = typename Reduction::Value;

    template <class Formula>
    void operator()(const Formula formula, const Index first, long begin, long end) {
        for (; used_ < lesser(end - begin, most_lanes); used_++) lanes_[used_] = Reduction::identity();
        for (long x = begin; x < end; x += most_lanes) {
            const long count = lesser(end - x, most_lanes);
#pragma omp simd
            for (long lane = 0; lane < count; lane++)
                lanes_[lane] = Reduction::combine(lanes_[lane], formula(first, x + lane));
        }
    }

    Value total() {
        for (; used_ > 1; used_ -= used_ / 2) {
            const long pairs = used_ / 2;
#pragma omp simd
            for (long lane = 0; lane < pairs; lane++)
                lanes_[lane] = Reduction::combine(lanes_[lane], lanes_[used_ - pairs + lane]);
        }
        return used_ == 0 ? Reduction::identity() : lanes_[0];
    }

private:
    static constexpr long most_lanes = 2048 / sizeof(Value);

    alignas(64) Value lanes_[most_lanes];
    long used_ = 0;
};

template <class Formula>
void for_each(const Region& box, const Formula& formula) {
    for_each_row(formula.fold(box),
                 [&](const Index& first, long width) { Evaluate{}(formula, first, 0, width); });
}

template <class Formula, class Reduction>
void reduce(const Region& box, const Formula& formula, const Reduction& reduction) {
    Accumulate<Reduction> terms;
    for_each_row(formula.fold(box), [&](const Index& first, long width) { terms(formula, first, 0, width); });
    reduction.store(terms.total());
}

}  // namespace components
