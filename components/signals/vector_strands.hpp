// sum_in_strands in a CPU's vectors, with the same bits whatever their width.
#pragma once

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "../support/vector_bytes.hpp"
#include "strands.hpp"

namespace components {

template <class Real, int Bytes = vector_bytes>
using Vector [[gnu::vector_size(Bytes)]] = Real;

template <class T>
Vector<Part<T>> load_vector(const T* samples) {
    Vector<Part<T>> vector;
    std::memcpy(&vector, samples, sizeof vector);
    return vector;
}

// Rows of taps for windows of one length.
template <class T>
class StrandedTaps {
public:
    explicit StrandedTaps(long window = 0) : window_(window), row_pieces_((window + strands - 1) / strands) {}

    [[nodiscard]] long window() const { return window_; }

    template <class Taps>
    void add_row(Taps tap) {
        for (long done = 0; done < window_; done += strands) {
            const long first = std::min(done, window_ - strands);
            Piece& piece = pieces_.emplace_back();
            for (long k = done; k < first + strands; k++)
                std::fill_n(piece.parts + (k - first) * parts_in<T>, parts_in<T>, tap(k));
        }
    }

    // Writes `Count` outputs, whose windows start `step` samples apart. They share each load of taps.
    template <int Count>
    void apply(long row, const T* oldest, long step, T* out) const {
        Vector<Real> sums[Count][vectors] = {};
        const Piece* piece = &pieces_[row * row_pieces_];
        for (long done = 0; done < window_; done += strands, piece++) {
            const T* samples = oldest + std::min(done, window_ - strands);
            for (int v = 0; v < vectors; v++) {
                const Vector<Real> taps = load_vector(piece->parts + v * lanes * parts_in<T>);
                for (int i = 0; i < Count; i++)
                    sums[i][v] += load_vector(samples + i * step + v * lanes) * taps;
            }
        }
#pragma GCC unroll 8
        for (int i = 0; i < Count; i++) {
            for (int half = vectors / 2; half > 0; half /= 2)
                for (int v = 0; v < half; v++) sums[i][v] += sums[i][v + half];
            fold<vector_bytes>(sums[i][0], out + i);
        }
    }

private:
    using Real = Part<T>;
    static constexpr long strands = strand_count<T>;
    static constexpr long lanes = vector_bytes / sizeof(T);
    static constexpr int vectors = strands / lanes;

    struct alignas(64) Piece {
        Real parts[strands * parts_in<T>];
    };

    template <int Bytes>
    static void fold(Vector<Real, Bytes> sums, T* out) {
        if constexpr (Bytes == sizeof(T)) {
            for (int part = 0; part < parts_in<T>; part++) reinterpret_cast<Real*>(out)[part] = sums[part];
        } else {
            fold<Bytes / 2>(add_halves(sums, std::make_index_sequence<Bytes / 2 / sizeof(Real)>()), out);
        }
    }

    template <class Whole, std::size_t... Lane>
    static auto add_halves(Whole whole, std::index_sequence<Lane...>) {
        return __builtin_shufflevector(whole, whole, Lane...) +
               __builtin_shufflevector(whole, whole, (sizeof...(Lane) + Lane)...);
    }

    long window_;
    long row_pieces_;
    std::vector<Piece> pieces_;
};

}  // namespace components
