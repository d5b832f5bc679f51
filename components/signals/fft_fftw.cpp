// FFTW's bits depend on the plan, and its plan on the arrays' alignment and on any timing. So every row passes
// through the same aligned buffers, and the plan is estimated.
#include <fftw3.h>

#include <algorithm>
#include <new>
#include <utility>

#include "fft.hpp"

namespace components {

template <class Real>
struct FftwApi;

template <>
struct FftwApi<float> {
    using Plan = fftwf_plan;
    static constexpr auto make_planner_thread_safe = fftwf_make_planner_thread_safe;
    static constexpr auto plan_complex = fftwf_plan_guru64_dft;
    static constexpr auto plan_from_real = fftwf_plan_guru64_dft_r2c;
    static constexpr auto plan_to_real = fftwf_plan_guru64_dft_c2r;
    static constexpr auto execute = fftwf_execute;
    static constexpr auto destroy = fftwf_destroy_plan;
};

template <>
struct FftwApi<double> {
    using Plan = fftw_plan;
    static constexpr auto make_planner_thread_safe = fftw_make_planner_thread_safe;
    static constexpr auto plan_complex = fftw_plan_guru64_dft;
    static constexpr auto plan_from_real = fftw_plan_guru64_dft_r2c;
    static constexpr auto plan_to_real = fftw_plan_guru64_dft_c2r;
    static constexpr auto execute = fftw_execute;
    static constexpr auto destroy = fftw_destroy_plan;
};

template <class T>
class FftwRow {
public:
    // A length may be known only at a firing, when other nodes plan too.
    FftwRow() { Api::make_planner_thread_safe(); }
    FftwRow(const FftwRow&) = delete;
    FftwRow& operator=(const FftwRow&) = delete;
    ~FftwRow() { clear(); }

    // `in_turn` and `out_turn` rotate the two sides to the left.
    template <class Out>
    void transform(udop::Array<const T> in, udop::Array<Out> out, udop::Region box, long length, int sign,
                   long in_turn = 0, long out_turn = 0) {
        const long inputs = is_complex<Out> ? length : length / 2 + 1;
        const long outputs = is_complex<T> ? length : length / 2 + 1;
        if (!has_points(length, outputs)) return;
        if (length != length_) make_plan<Out>(length, sign);
        const Real scale = sign == FFTW_FORWARD ? 1 : Real{1} / length;
        const udop::Region frames = with_last_axis(box, length);
        for (long row = 0, rows = frames.rows(); row < rows; row++) {
            const udop::Index start = frames.row(row);
            const auto* from = reinterpret_cast<const Real*>(&in[start]);
            std::rotate_copy(from, from + parts_in<T> * in_turn, from + parts_in<T> * inputs, before_);
            Api::execute(plan_);
            const Real* middle = after_ + parts_in<Out> * out_turn;
            const Real* end = after_ + parts_in<Out> * outputs;
            auto* to = reinterpret_cast<Real*>(&out[start]);
            copy_scaled(after_, middle, copy_scaled(middle, end, to, scale), scale);
        }
    }

private:
    using Real = Part<T>;
    using Api = FftwApi<Real>;
    static constexpr std::align_val_t alignment{64};

    static Real* copy_scaled(const Real* begin, const Real* end, Real* to, Real scale) {
        return std::transform(begin, end, to, [scale](Real part) { return part * scale; });
    }

    template <class Out>
    void make_plan(long length, int sign) {
        clear();
        before_ = new (alignment) Real[2 * length];
        after_ = new (alignment) Real[2 * length];
        auto* const pairs_before = reinterpret_cast<Real(*)[2]>(before_);
        auto* const pairs_after = reinterpret_cast<Real(*)[2]>(after_);
        const fftw_iodim64 axis{length, 1, 1};
        if constexpr (!is_complex<T>)
            plan_ = Api::plan_from_real(1, &axis, 0, nullptr, before_, pairs_after, FFTW_ESTIMATE);
        else if constexpr (!is_complex<Out>)
            plan_ = Api::plan_to_real(1, &axis, 0, nullptr, pairs_before, after_, FFTW_ESTIMATE);
        else
            plan_ = Api::plan_complex(1, &axis, 0, nullptr, pairs_before, pairs_after, sign, FFTW_ESTIMATE);
        require(plan_ != nullptr, "FFTW has no plan for %ld points", length);
        length_ = length;
    }

    void clear() {
        if (plan_ != nullptr) Api::destroy(std::exchange(plan_, nullptr));
        operator delete[](std::exchange(before_, nullptr), alignment);
        operator delete[](std::exchange(after_, nullptr), alignment);
    }

    long length_ = 0;
    typename Api::Plan plan_ = nullptr;
    Real* before_ = nullptr;
    Real* after_ = nullptr;
};

template <class T>
void start_fftw(FftwRow<T>** state) {
    *state = new FftwRow<T>;
}

template <class T>
void stop_fftw(FftwRow<T>* state) {
    delete state;
}

/// KERNEL fft_fftw
/// > Fft
/// @cpu
/// SETUP start_fftw
/// FINISH stop_fftw
/// LINK -lfftw3_threads -lfftw3f_threads fftw3 fftw3f
template <class T>
void fft_fftw(udop::Array<const T> in, udop::Array<T> out, udop::Region shape_box, long N, bool shift,
              FftwRow<T>* state) {
    state->transform(in, out, shape_box, N, FFTW_FORWARD, 0, shift ? (N + 1) / 2 : 0);
}

/// KERNEL inverse_fft_fftw
/// > InverseFft
/// @cpu
/// SETUP start_fftw
/// FINISH stop_fftw
/// LINK -lfftw3_threads -lfftw3f_threads fftw3 fftw3f
template <class T>
void inverse_fft_fftw(udop::Array<const T> in, udop::Array<T> out, udop::Region shape_box, long N, bool shift,
                      FftwRow<T>* state) {
    state->transform(in, out, shape_box, N, FFTW_BACKWARD, shift ? N / 2 : 0);
}

/// KERNEL real_fft_fftw
/// > RealFft
/// @cpu
/// SETUP start_fftw
/// FINISH stop_fftw
/// LINK -lfftw3_threads -lfftw3f_threads fftw3 fftw3f
template <class T, class C>
void real_fft_fftw(udop::Array<const T> in, udop::Array<C> out, udop::Region shape_box, long N,
                   FftwRow<T>* state) {
    state->transform(in, out, shape_box, N, FFTW_FORWARD);
}

/// KERNEL inverse_real_fft_fftw
/// > InverseRealFft
/// @cpu
/// SETUP start_fftw
/// FINISH stop_fftw
/// LINK -lfftw3_threads -lfftw3f_threads fftw3 fftw3f
template <class T, class R>
void inverse_real_fft_fftw(udop::Array<const T> in, udop::Array<R> out, udop::Region shape_box, long K,
                           int odd, FftwRow<T>* state) {
    state->transform(in, out, shape_box, real_length(K, odd), FFTW_BACKWARD);
}

}  // namespace components
