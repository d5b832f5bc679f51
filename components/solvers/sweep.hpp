// Runs stencils on a CPU.
#pragma once

#include "../support/loops.hpp"
#include "stencil.hpp"

namespace components {

// `inner` is an Evaluate or an Accumulate.
template <class Stencil, class Inner>
void sweep_rows(const Region& box, const Stencil& stencil, Inner& inner) {
    for_each_row(box, [&](const Index& first, long width) {
        const Span span = inner_span<Stencil::rank>(stencil.out.extent, first, width);
        if (span.begin > 0) stencil.rim(first, 0);
        inner(stencil, first, span.begin, span.end);
        for (long x = span.end; x < width; x++) stencil.rim(first, x);
    });
}

template <class Stencil>
void sweep(const Region& box, const Stencil& stencil) {
    Evaluate inner;
    sweep_rows(box, stencil, inner);
}

// Reduces the terms of the inner points.
template <class Stencil, class Reduction>
void sweep(const Region& box, const Stencil& stencil, const Reduction& reduction) {
    Accumulate<Reduction> inner;
    sweep_rows(box, stencil, inner);
    reduction.store(inner.total());
}

}  // namespace components
