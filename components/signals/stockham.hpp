// A forward complex FFT of any length that needs no library.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "samples.hpp"

namespace components {

// Complex numbers with their real parts apart from their imaginary ones, so that loops vectorise well.
template <class Real>
class SplitComplex {
public:
    void resize(long length) {
        // The gap keeps the two halves out of one another's cache sets.
        half_ = length + 16;
        parts_.assign(2 * half_, 0);
    }

    Cartesian<Real> operator[](long i) const { return {parts_[i], parts_[half_ + i]}; }

    void set(long i, Cartesian<Real> value) {
        parts_[i] = value.re;
        parts_[half_ + i] = value.im;
    }

private:
    std::vector<Real> parts_;
    long half_ = 0;
};

// exp(-2πi numerator / denominator).
template <class Real>
Cartesian<Real> root_of_unity(long numerator, long denominator) {
    const double angle = -2 * M_PI * numerator / denominator;
    return {static_cast<Real>(std::cos(angle)), static_cast<Real>(std::sin(angle))};
}

// For powers of two: Stockham's passes of radix 4, which sort as they go, and at most one of radix 2.
template <class Real>
class Stockham {
public:
    void resize(long length) {
        length_ = length;
        spare_.resize(length);
        twiddles_.resize(length);
        long next = 0;
        for (long n = length; n >= 4; n /= 4)
            for (long power = 1; power <= 3; power++)
                for (long p = 0; p < n / 4; p++) twiddles_.set(next++, root_of_unity<Real>(power * p, n));
    }

    void transform(SplitComplex<Real>& data) {
        long run = 1;
        for (long first_twiddle = 0; 4 * run <= length_; run *= 4) {
            pass(data, spare_, run, first_twiddle);
            std::swap(data, spare_);
            first_twiddle += 3 * (length_ / run / 4);
        }
        if (run == length_) return;
#pragma omp simd
        for (long q = 0; q < run; q++) {
            const Value a = data[q];
            const Value b = data[q + run];
            data.set(q, a + b);
            data.set(q + run, a - b);
        }
    }

private:
    using Value = Cartesian<Real>;

    // Neighbours in a run share their twiddles. The first passes have runs too short for a vector.
    void pass(const SplitComplex<Real>& from, SplitComplex<Real>& to, long run, long first_twiddle) const {
        const long quarter = length_ / 4;
        const long runs = quarter / run;
        const auto butterfly = [&](long p, long q, long width) __attribute__((always_inline)) {
            const long source = p * width + q;
            const long target = 4 * p * width + q;
            const Value even_sum = from[source] + from[source + 2 * quarter];
            const Value even_difference = from[source] - from[source + 2 * quarter];
            const Value odd_sum = from[source + quarter] + from[source + 3 * quarter];
            const Value odd_difference = from[source + quarter] - from[source + 3 * quarter];
            const Value turned{odd_difference.im, -odd_difference.re};
            to.set(target, even_sum + odd_sum);
            to.set(target + width, (even_difference + turned) * twiddles_[first_twiddle + p]);
            to.set(target + 2 * width, (even_sum - odd_sum) * twiddles_[first_twiddle + runs + p]);
            to.set(target + 3 * width, (even_difference - turned) * twiddles_[first_twiddle + 2 * runs + p]);
        };
        if (run == 1) {
#pragma omp simd
            for (long p = 0; p < runs; p++) butterfly(p, 0, 1);
            return;
        }
        for (long p = 0; p < runs; p++) {
#pragma omp simd
            for (long q = 0; q < run; q++) butterfly(p, q, run);
        }
    }

    long length_ = 0;
    SplitComplex<Real> twiddles_;
    SplitComplex<Real> spare_;
};

// Other lengths become a convolution with a chirp, by Bluestein's method.
template <class Real>
class PortableFft {
public:
    // Gives the array to fill before `transform`, and to read after it.
    SplitComplex<Real>& prepare(long length) {
        if (length == length_) return data_;
        length_ = length;
        const bool is_power_of_two = (length & (length - 1)) == 0;
        for (padded_ = 1; padded_ < (is_power_of_two ? length : 2 * length - 1);) padded_ *= 2;
        core_.resize(padded_);
        data_.resize(padded_);
        if (!is_power_of_two) make_chirp();
        return data_;
    }

    void transform() {
        if (padded_ == length_) return core_.transform(data_);
        for (long k = 0; k < length_; k++) data_.set(k, data_[k] * chirp_[k]);
        for (long k = length_; k < padded_; k++) data_.set(k, {0, 0});
        core_.transform(data_);
        for (long k = 0; k < padded_; k++) data_.set(k, (data_[k] * response_[k]).conjugate());
        core_.transform(data_);
        for (long k = 0; k < length_; k++) data_.set(k, data_[k].conjugate() * chirp_[k]);
    }

private:
    void make_chirp() {
        chirp_.resize(length_);
        response_.resize(padded_);
        for (long k = 0, square = 0; k < length_; square = (square + 2 * k + 1) % (2 * length_), k++) {
            chirp_.set(k, root_of_unity<Real>(square, 2 * length_));
            const Cartesian<Real> tap = chirp_[k].conjugate() * (Real{1} / padded_);
            response_.set(k, tap);
            response_.set((padded_ - k) % padded_, tap);
        }
        core_.transform(response_);
    }

    long length_ = 0;
    long padded_ = 0;
    Stockham<Real> core_;
    SplitComplex<Real> data_;
    SplitComplex<Real> chirp_;
    SplitComplex<Real> response_;
};

}  // namespace components
