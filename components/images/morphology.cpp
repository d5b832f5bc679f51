#include "morphology.hpp"

#include <algorithm>
#include <vector>

namespace components {

template <class T>
class HostPasses {
public:
    T* scratch(long count) {
        if (std::ssize(halfway_) < count) halfway_.resize(count);
        return halfway_.data();
    }

    // The element's columns get taller towards its centre. So one line, which holds the best of each column of
    // the image, can grow through all their heights, and the cost follows the radius rather than its square.
    template <class Rule>
    void pass(StructuringElement element, udop::View<const T, 2> in, udop::View<T, 2> out, Span rows,
              Span columns) {
        const long radius = element.radius;
        const Span inside = columns.widened(radius, in.extent[1]);
        line_.resize(columns.size() + 2 * radius);
        const auto take_row = [&](long y) {
            if (y < 0 || y >= in.extent[0]) return;
            take<Rule>(&line_[inside.begin - (columns.begin - radius)], &in(y, inside.begin), inside.size());
        };
        for (long y = rows.begin; y < rows.end; y++) {
            T* best = &out(y, columns.begin);
            std::fill_n(best, columns.size(), Rule::none);
            std::fill(line_.begin(), line_.end(), Rule::none);
            take_row(y);
            for (long dx = radius, dy = 1; dx >= 0; dx--) {
                for (; dy <= radius && element.holds(dy, dx); dy++) {
                    take_row(y - dy);
                    take_row(y + dy);
                }
                take<Rule>(best, &line_[radius - dx], columns.size());
                if (dx > 0) take<Rule>(best, &line_[radius + dx], columns.size());
            }
        }
    }

private:
    template <class Rule>
    static void take(T* best, const T* pixels, long count) {
#pragma omp simd
        for (long x = 0; x < count; x++) best[x] = Rule::pick(best[x], pixels[x]);
    }

    std::vector<T> halfway_;
    std::vector<T> line_;
};

template <class T>
struct HostMorphology {
    MorphologyFilter<T> filter;
    HostPasses<T> passes;
};

template <class T>
void morphology_setup(HostMorphology<T>** state, const char* operation, const char* element, long radius) {
    *state = new HostMorphology<T>{{operation, element, radius}, {}};
}

template <class T>
void morphology_finish(HostMorphology<T>* state) {
    delete state;
}

/// KERNEL morphology_cpu
/// > Morphology
/// @cpu
/// SETUP morphology_setup
/// FINISH morphology_finish
template <class T>
void morphology_cpu(HostMorphology<T>* state, udop::View<const T, 2> in, udop::View<T, 2> out, long H_begin,
                    long H_end, long W_begin, long W_end) {
    state->filter.apply(state->passes, in, out, {H_begin, H_end}, {W_begin, W_end});
}

}  // namespace components
