#include <algorithm>
#include <cmath>
#include <vector>

#include "../support/require.hpp"
#include "samples.hpp"

namespace components {

/// UDOP Iir
/// Filters a stream through a cascade of second-order sections, from rest, as scipy.signal.sosfilt does.
/// Each row of sections is b0 b1 b2 a0 a1 a2; DesignIir makes them. The arithmetic is in double precision.
/// TYPE T = float|double|complex64|complex128
/// + T[N] in
/// + double[S][6] sections
/// - T[N] out
/// CATEGORY Signals

// In the transposed second direct form. The parts of a complex signal share a vector.
template <class Value>
struct Biquad {
    double b0, b1, b2, a1, a2;
    Value first{}, second{};

    Value filter(Value x) {
        const Value y = b0 * x + first;
        first = (b1 * x + second) - a1 * y;
        second = b2 * x - a2 * y;
        return y;
    }

    // In silence the state decays into subnormal numbers, which are very slow, and can stay there.
    void forget_the_negligible() {
        constexpr double negligible = 1e-290;
        const auto fades =
            (first < negligible) & (first > -negligible) & (second < negligible) & (second > -negligible);
        first = fades ? Value{} : first;
        second = fades ? Value{} : second;
    }
};

template <class T>
class Cascade {
public:
    void tune(const double* sections, long count) {
        biquads_.resize(count);
        for (long s = 0; s < count; s++) {
            const double* row = sections + 6 * s;
            const double a0 = row[3];
            require(a0 != 0, "section %ld has a0 = 0; a row is b0 b1 b2 a0 a1 a2", s);
            Biquad<Value>& biquad = biquads_[s];
            biquad = {row[0] / a0, row[1] / a0,  row[2] / a0,  row[4] / a0,
                      row[5] / a0, biquad.first, biquad.second};
        }
    }

    // Chunks lie at fixed places in the stream, so that the blocks' lengths change no bit.
    void filter(const T* in, T* out, long length) {
        for (long done = 0; done < length;) {
            const long count = std::min(length - done, chunk - place_in_chunk_);
            filter_chunk(in + done, out + done, count);
            done += count;
            place_in_chunk_ = (place_in_chunk_ + count) % chunk;
            if (place_in_chunk_ == 0)
                for (Biquad<Value>& biquad : biquads_) biquad.forget_the_negligible();
        }
    }

private:
    using TwoDoubles = double __attribute__((vector_size(16)));
    using Value = std::conditional_t<is_complex<T>, TwoDoubles, double>;
    static constexpr long chunk = 256;

    void filter_chunk(const T* in, T* out, long count) {
        Value values[chunk];
        auto* parts = reinterpret_cast<double*>(values);
        std::copy_n(reinterpret_cast<const Part<T>*>(in), parts_in<T> * count, parts);
        Biquad<Value>* next = biquads_.data();
        long left = std::ssize(biquads_);
        for (; left >= 3; left -= 3, next += 3) filter_together<3>(next, values, count);
        if (left == 2) filter_together<2>(next, values, count);
        if (left == 1) filter_together<1>(next, values, count);
        std::copy_n(parts, parts_in<T> * count, reinterpret_cast<Part<T>*>(out));
    }

    // One section waits for its own last result, so several take hardly longer.
    template <int Count>
    static void filter_together(Biquad<Value>* biquads, Value* values, long count) {
        Biquad<Value> in_registers[Count];
        std::copy_n(biquads, Count, in_registers);
        for (long i = 0; i < count; i++)
            for (Biquad<Value>& biquad : in_registers) values[i] = biquad.filter(values[i]);
        std::copy_n(in_registers, Count, biquads);
    }

    std::vector<Biquad<Value>> biquads_;
    long place_in_chunk_ = 0;
};

template <class T>
void start_iir(Cascade<T>** state) {
    *state = new Cascade<T>;
}

template <class T>
void stop_iir(Cascade<T>* state) {
    delete state;
}

/// KERNEL iir_cpu
/// > Iir
/// @cpu
/// SETUP start_iir
/// FINISH stop_iir
template <class T>
void iir_cpu(const T* in, const double* sections, T* out, long N, long S, Cascade<T>* state) {
    state->tune(sections, S);
    state->filter(in, out, N);
}

}  // namespace components
