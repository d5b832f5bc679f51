// Runs stencils on a GPU.
#pragma once

#include "../support/loops.cuh"
#include "stencil.hpp"

namespace components {

// A stencil as a formula for all the points. One on the rim has the term 0.
template <class Stencil>
struct WithRim {
    using Term = std::invoke_result_t<Stencil, Index, long>;

    Stencil stencil;
    long width;

    [[nodiscard]] Region fold(const Region& box) const { return box; }

    __device__ Term operator()(const Index& first, long x) const {
        const Span span = inner_span<Stencil::rank>(stencil.out.extent, first, width);
        if (x >= span.begin && x < span.end) return stencil(first, x);
        stencil.rim(first, x);
        return Term();
    }
};

template <class Stencil>
void sweep(cudaStream_t stream, const Region& box, const Stencil& stencil) {
    for_each(stream, box, WithRim<Stencil>{stencil, box.width()});
}

template <class Stencil, class Reduction>
void sweep(cudaStream_t stream, const Partials& partials, const Region& box, const Stencil& stencil,
           const Reduction& reduction) {
    reduce(stream, partials, box, WithRim<Stencil>{stencil, box.width()}, reduction);
}

}  // namespace components
