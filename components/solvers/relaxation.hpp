#pragma once

#include "stencil.hpp"

namespace components {

/// UDOP Jacobi
/// One Jacobi sweep for ∇²u = rhs on a grid of 1, 2 or 3 axes. The rim holds the boundary values, and stays.
/// Loop it with out carried to in; change is the most that a point moved. An omega of 0.8 suits multigrid.
/// TYPE T = float|double
/// + T[shape...] in halo(1)
/// + T[shape...] rhs
/// - T[shape...] out
/// - double change reduce(max)
/// PARAM double spacing = 1
/// PARAM double omega = 1
/// SPLIT shape
/// CATEGORY Solvers

/// UDOP Sor
/// One sweep of red-black successive over-relaxation for ∇²u = rhs, used like Jacobi but far quicker to converge.
/// An omega of 0 takes the best for the grid's size. One of 1 is Gauss–Seidel, which suits multigrid.
/// TYPE T = float|double
/// + T[shape...] in halo(2)
/// + T[shape...] rhs halo(1)
/// - T[shape...] out
/// - double change reduce(max)
/// PARAM double spacing = 1
/// PARAM double omega = 0
/// SPLIT shape
/// CATEGORY Solvers

// A point is red if its coordinates have an even sum. All its neighbours are then black.
enum class Colour { red, black, both };

template <class T>
struct Equation {
    Array<const T> rhs;
    T spacing_squared;
    T weight;  // Omega over the number of neighbours.

    Equation(const Array<const T>& rhs, double spacing, double omega)
        : rhs(rhs), spacing_squared(squared_spacing(spacing)), weight(omega / (2 * rhs.rank)) {
        if (!(omega > 0 && omega < 2))
            throw std::invalid_argument("omega must lie between 0 and 2, or the sweeps diverge");
    }
};

// Young's optimum, from the rate at which Jacobi's sweeps shrink the smoothest error.
template <class T>
double best_omega(const Array<T>& grid) {
    double rate = 0;
    for (int axis = 0; axis < grid.rank; axis++)
        rate += std::cos(M_PI / greater(grid.extent[axis] - 1, 2L)) / grid.rank;
    return 2 / (1 + std::sqrt(1 - rate * rate));
}

// Moves the points of one colour, and copies the others. The term is how far a point now is from `start`.
template <int Rank, Colour Moving, class T>
struct Relaxation {
    static constexpr int rank = Rank;
    Equation<T> equation;
    Array<const T> in;
    Array<T> out;
    Array<const T> start = in;

    UDOP_HOST_DEVICE void rim(const Index& first, long x) const { row(out, first)[x] = row(in, first)[x]; }

    UDOP_HOST_DEVICE T operator()(const Index& first, long x) const {
        const T old = row(in, first)[x];
        const T defect =
            second_differences<Rank>(in, first, x) - equation.spacing_squared * row(equation.rhs, first)[x];
        const T value = old + weight(first, x) * defect;
        row(out, first)[x] = value;
        return std::fabs(value - (Moving == Colour::black ? row(start, first)[x] : old));
    }

    // It is 0 for the other colour, since a loop that skips or branches does not vectorise.
    [[nodiscard]] UDOP_HOST_DEVICE T weight(const Index& first, long x) const {
        if (Moving == Colour::both) return equation.weight;
        unsigned sum = Moving == Colour::red ? 1 : 0;
        for (int axis = 0; axis < Rank; axis++) sum += static_cast<unsigned>(first[axis]);
        return equation.weight * static_cast<int>((sum + static_cast<unsigned>(x)) % 2);
    }
};

// The grid between the red and the black half of a sweep. The black points of a box need the red ones round it.
template <class T>
class HalfSwept {
public:
    HalfSwept(const Region& box, const Index& extent) : box_(box), extent_(extent) {
        for (int axis = box.rank - 1; axis >= 0; axis--) {
            box_.begin[axis] = greater(box.begin[axis] - 1, 0L);
            box_.end[axis] = lesser(box.end[axis] + 1, extent[axis]);
            stride_[axis] = points_;
            start_ += box_.begin[axis] * points_;
            points_ *= box_.end[axis] - box_.begin[axis];
        }
    }

    [[nodiscard]] const Region& box() const { return box_; }
    [[nodiscard]] long points() const { return points_; }

    // `room` has space for `points()`.
    [[nodiscard]] Array<T> to_write(T* room) const { return {room - start_, box_.rank, stride_, extent_}; }
    [[nodiscard]] Array<const T> to_read(const T* room) const {
        return {room - start_, box_.rank, stride_, extent_};
    }

private:
    Region box_;
    Index extent_;
    Index stride_{};
    long start_ = 0;
    long points_ = 1;
};

}  // namespace components
