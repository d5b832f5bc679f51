#include "../support/launch.cuh"
#include "morphology.hpp"

namespace components {

template <class T>
struct DevicePasses {
    DeviceBuffer<T>& halfway;
    cudaStream_t stream;

    T* scratch(long count) { return halfway.reserve(count); }

    template <class Rule>
    void pass(StructuringElement element, udop::View<const T, 2> in, udop::View<T, 2> out, Span rows,
              Span columns) {
        const T none = Rule::none;
        launch_points(
            stream, rows.begin, rows.end, columns.begin, columns.end, [=] __device__(long y, long x) {
                const Span tall = Span{y, y + 1}.widened(element.radius, in.extent[0]);
                const Span wide = Span{x, x + 1}.widened(element.radius, in.extent[1]);
                T best = none;
                for (long row = tall.begin; row < tall.end; row++)
                    for (long column = wide.begin; column < wide.end; column++)
                        if (element.holds(row < y ? y - row : row - y, column < x ? x - column : column - x))
                            best = Rule::pick(best, in(row, column));
                out(y, x) = best;
            });
    }
};

template <class T>
struct DeviceMorphology {
    MorphologyFilter<T> filter;
    DeviceBuffer<T> halfway;
};

template <class T>
void morphology_cuda_setup(DeviceMorphology<T>** state, const char* operation, const char* element,
                           long radius) {
    *state = new DeviceMorphology<T>{{operation, element, radius}, {}};
}

template <class T>
void morphology_cuda_finish(DeviceMorphology<T>* state) {
    delete state;
}

/// KERNEL morphology_cuda
/// > Morphology
/// @cuda
/// SETUP morphology_cuda_setup
/// FINISH morphology_cuda_finish
template <class T>
void morphology_cuda(DeviceMorphology<T>* state, udop::View<const T, 2> in, udop::View<T, 2> out,
                     long H_begin, long H_end, long W_begin, long W_end, cudaStream_t stream) {
    DevicePasses<T> passes{state->halfway, stream};
    state->filter.apply(passes, in, out, {H_begin, H_end}, {W_begin, W_end});
}

}  // namespace components
