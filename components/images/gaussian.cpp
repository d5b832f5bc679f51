#include "gaussian.hpp"

#include <cstring>

#include "../support/vector_bytes.hpp"
#include "padded_rows.hpp"

namespace components {

// Blurs each row down the columns into one line, and that along itself, so nothing leaves the first-level cache.
template <class T>
class GaussianFilter {
public:
    GaussianFilter(std::vector<T> weights, Edge edge)
        : weights_(std::move(weights)),
          radius_(std::ssize(weights_) - 1),
          edge_(edge),
          taps_(2 * radius_ + 1) {}

    void apply(udop::View<const T, 2> in, udop::View<T, 2> out, Span rows, Span columns) {
        const Span inside = columns.widened(radius_, in.extent[1]);
        line_.resize(columns.size() + 2 * radius_);
        zeros_.resize(edge_ == Edge::zero ? inside.size() : 0);
        for (long y = rows.begin; y < rows.end; y++) {
            for (long tap = 0; tap <= 2 * radius_; tap++) {
                const long shown = shown_at(y + tap - radius_, in.extent[0], edge_);
                taps_[tap] = shown < 0 ? zeros_.data() : &in(shown, inside.begin);
            }
            weigh(&line_[inside.begin - (columns.begin - radius_)], inside.size());
            pad_line(line_.data(), columns, radius_, in.extent[1], edge_);
            for (long tap = 0; tap <= 2 * radius_; tap++) taps_[tap] = &line_[tap];
            weigh(&out(y, columns.begin), columns.size());
        }
    }

private:
    // Spelt out, since gcc would otherwise vectorise across the taps, with gathers.
    using Vector [[gnu::vector_size(vector_bytes)]] = T;
    static constexpr long lanes = vector_bytes / sizeof(T);

    // The last vector overlaps the one before it, so that no pixel is left to scalar code.
    void weigh(T* sums, long count) const {
        long x = 0;
        for (; x + 4 * lanes <= count; x += 4 * lanes) weigh_block<Vector, 4>(sums, x);
        if (count >= lanes) {
            for (; x < count; x += lanes) weigh_block<Vector, 1>(sums, std::min(x, count - lanes));
        } else {
            for (; x < count; x++) weigh_block<T, 1>(sums, x);
        }
    }

    // The sums stay in registers over all the taps.
    template <class Pack, int Packs>
    void weigh_block(T* sums, long x) const {
        constexpr long step = std::is_same_v<Pack, T> ? 1 : lanes;
        const auto load = [&](long tap, int pack) {
            Pack pixels;
            std::memcpy(&pixels, taps_[tap] + x + pack * step, sizeof pixels);
            return pixels;
        };
        Pack sum[Packs];
        for (int pack = 0; pack < Packs; pack++) sum[pack] = weights_[0] * load(radius_, pack);
        for (long distance = 1; distance <= radius_; distance++)
            for (int pack = 0; pack < Packs; pack++)
                sum[pack] +=
                    weights_[distance] * (load(radius_ - distance, pack) + load(radius_ + distance, pack));
        for (int pack = 0; pack < Packs; pack++)
            std::memcpy(sums + x + pack * step, &sum[pack], sizeof(Pack));
    }

    std::vector<T> weights_;
    long radius_;
    Edge edge_;
    std::vector<const T*> taps_;
    std::vector<T> line_;
    std::vector<T> zeros_;
};

template <class T>
void gaussian_setup(GaussianFilter<T>** state, double sigma, double truncate, const char* edge) {
    *state = new GaussianFilter<T>(gaussian_weights<T>(sigma, truncate), edge_of(edge));
}

template <class T>
void gaussian_finish(GaussianFilter<T>* state) {
    delete state;
}

/// KERNEL gaussian_cpu
/// > Gaussian
/// @cpu
/// SETUP gaussian_setup
/// FINISH gaussian_finish
template <class T>
void gaussian_cpu(GaussianFilter<T>* state, udop::View<const T, 2> in, udop::View<T, 2> out, long H_begin,
                  long H_end, long W_begin, long W_end) {
    state->apply(in, out, {H_begin, H_end}, {W_begin, W_end});
}

}  // namespace components
