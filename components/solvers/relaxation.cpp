#include "relaxation.hpp"

#include "sweep.hpp"

namespace components {

/// KERNEL jacobi_cpu
/// > Jacobi
/// @cpu
template <class T>
void jacobi_cpu(udop::Array<const T> in, udop::Array<const T> rhs, udop::Array<T> out, double* change,
                double spacing, double omega, udop::Region shape_box) {
    with_rank(in.rank, [&](auto rank) {
        sweep(shape_box, Relaxation<rank(), Colour::both, T>{{rhs, spacing, omega}, in, out},
              LargestInto<T>{change});
    });
}

// Sor goes block by block, so that the grid between its halves stays in the cache. By rank, a block's most points
// along each axis:
constexpr long block_limits[3][3] = {{8190}, {30, 1022}, {12, 14, 270}};
constexpr long half_swept_points = 14 * 16 * 272;

// Calls `visit(block)` for nearly equal blocks that cover the box.
template <class Visitor>
void for_each_block(const Region& box, Visitor visit, int axis = 0) {
    if (axis == box.rank) return visit(box);
    const long length = box.end[axis] - box.begin[axis];
    const long count = (length - 1) / block_limits[box.rank - 1][axis] + 1;
    Region block = box;
    for (long number = 0; number < count; number++) {
        block.begin[axis] = box.begin[axis] + number * length / count;
        block.end[axis] = box.begin[axis] + (number + 1) * length / count;
        for_each_block(block, visit, axis + 1);
    }
}

template <class T>
void make_half_swept(T** state) {
    *state = new T[half_swept_points];
}

template <class T>
void free_half_swept(T* state) {
    delete[] state;
}

/// KERNEL sor_cpu
/// > Sor
/// @cpu
/// SETUP make_half_swept
/// FINISH free_half_swept
template <class T>
void sor_cpu(udop::Array<const T> in, udop::Array<const T> rhs, udop::Array<T> out, double* change,
             double spacing, double omega, udop::Region shape_box, T* state) {
    with_rank(in.rank, [&](auto rank) {
        using Red = Relaxation<rank(), Colour::red, T>;
        using Black = Relaxation<rank(), Colour::black, T>;
        const Equation<T> equation(rhs, spacing, omega == 0 ? best_omega(in) : omega);
        for_each_block(shape_box, [&](const Region& block) {
            const HalfSwept<T> half(block, in.extent);
            sweep(half.box(), Red{equation, in, half.to_write(state)});
            sweep(block, Black{equation, half.to_read(state), out, in}, LargestInto<T>{change});
        });
    });
}

}  // namespace components
