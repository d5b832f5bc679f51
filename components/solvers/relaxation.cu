#include "relaxation.hpp"
#include "sweep.cuh"

namespace components {

/// KERNEL jacobi_cuda
/// > Jacobi
/// @cuda
/// SETUP make_partials
/// FINISH free_partials
template <class T>
void jacobi_cuda(udop::Array<const T> in, udop::Array<const T> rhs, udop::Array<T> out, double* change,
                 double spacing, double omega, udop::Region shape_box, Partials* state, cudaStream_t stream) {
    with_rank(in.rank, [&](auto rank) {
        sweep(stream, *state, shape_box, Relaxation<rank(), Colour::both, T>{{rhs, spacing, omega}, in, out},
              LargestInto<T>{change});
    });
}

template <class T>
struct SorMemory {
    Partials partials;
    DeviceBuffer<T> half_swept;
};

template <class T>
void make_sor_memory(SorMemory<T>** state) {
    *state = new SorMemory<T>;
}

template <class T>
void free_sor_memory(SorMemory<T>* state) {
    delete state;
}

/// KERNEL sor_cuda
/// > Sor
/// @cuda
/// SETUP make_sor_memory
/// FINISH free_sor_memory
template <class T>
void sor_cuda(udop::Array<const T> in, udop::Array<const T> rhs, udop::Array<T> out, double* change,
              double spacing, double omega, udop::Region shape_box, SorMemory<T>* state,
              cudaStream_t stream) {
    with_rank(in.rank, [&](auto rank) {
        using Red = Relaxation<rank(), Colour::red, T>;
        using Black = Relaxation<rank(), Colour::black, T>;
        const Equation<T> equation(rhs, spacing, omega == 0 ? best_omega(in) : omega);
        const HalfSwept<T> half(shape_box, in.extent);
        T* const room = state->half_swept.reserve(half.points());
        sweep(stream, half.box(), Red{equation, in, half.to_write(room)});
        sweep(stream, state->partials, shape_box, Black{equation, half.to_read(room), out, in},
              LargestInto<T>{change});
    });
}

}  // namespace components
