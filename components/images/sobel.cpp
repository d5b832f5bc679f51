#include "sobel.hpp"

#include "padded_rows.hpp"

namespace components {

template <class T>
struct SobelFilter {
    Gradient gradient;
    Edge edge;
    PaddedRows<T> window;
};

template <Gradient Wanted, class T>
void sobel_row(const PaddedRows<T>& window, long y, T* out, long count) {
    const T* const rows[] = {window.row(y - 1), window.row(y), window.row(y + 1)};
    for (long x = 0; x < count; x++)
        out[x] = sobel_at<T>(Wanted, [&](long dy, long dx) { return rows[dy + 1][x + dx]; });
}

template <class T>
void sobel_setup(SobelFilter<T>** state, const char* gradient, const char* edge) {
    *state = new SobelFilter<T>{gradient_of(gradient), edge_of(edge), {}};
}

template <class T>
void sobel_finish(SobelFilter<T>* state) {
    delete state;
}

/// KERNEL sobel_cpu
/// > Sobel
/// @cpu
/// SETUP sobel_setup
/// FINISH sobel_finish
/// FLAGS -fno-math-errno
template <class T>
void sobel_cpu(SobelFilter<T>* state, udop::View<const T, 2> in, udop::View<T, 2> out, long H_begin,
               long H_end, long W_begin, long W_end) {
    const auto compute = state->gradient == Gradient::x   ? sobel_row<Gradient::x, T>
                         : state->gradient == Gradient::y ? sobel_row<Gradient::y, T>
                                                          : sobel_row<Gradient::magnitude, T>;
    state->window.sweep(
        {in, state->edge}, {H_begin, H_end}, {W_begin, W_end}, 1, [](T pixel) { return pixel; },
        [&](long y) { compute(state->window, y, &out(y, W_begin), W_end - W_begin); });
}

}  // namespace components
