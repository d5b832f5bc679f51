// cuFFT may choose its method by the size of a batch. Rows therefore pass through a batch whose size follows
// from their length alone, so that a split cannot change their bits.
#include <cufft.h>

#include <climits>

#include "../support/launch.cuh"
#include "fft.hpp"

namespace components {

inline void check_cufft(cufftResult result) {
    require(result != CUFFT_ALLOC_FAILED, "cuFFT ran out of the GPU's memory");
    require(result == CUFFT_SUCCESS, "cuFFT failed with the code %d", static_cast<int>(result));
}

template <class T>
class CufftBatch {
public:
    using Value = Cartesian<Part<T>>;

    ~CufftBatch() { drop_plan(); }

    [[nodiscard]] long rows() const { return std::max((1L << 20) / length_, 1L); }

    // Gives the rows to fill before `transform`, and to read after it.
    Value* prepare(long length, cudaStream_t stream) {
        if (length == length_) return data_.data();
        require(length <= INT_MAX, "a frame of %ld points is too long for cuFFT", length);
        check(cudaStreamSynchronize(stream));  // The old plan may still be at work.
        drop_plan();
        length_ = length;
        check_cufft(cufftPlan1d(&plan_, length, is_single ? CUFFT_C2C : CUFFT_Z2Z, rows()));
        has_plan_ = true;
        check(cudaMemsetAsync(data_.reserve(rows() * length), 0, rows() * length * sizeof(Value), stream));
        return data_.data();
    }

    void transform(cudaStream_t stream) {
        check_cufft(cufftSetStream(plan_, stream));
        if constexpr (is_single) {
            auto* const points = reinterpret_cast<cufftComplex*>(data_.data());
            check_cufft(cufftExecC2C(plan_, points, points, CUFFT_FORWARD));
        } else {
            auto* const points = reinterpret_cast<cufftDoubleComplex*>(data_.data());
            check_cufft(cufftExecZ2Z(plan_, points, points, CUFFT_FORWARD));
        }
    }

private:
    static constexpr bool is_single = std::is_same_v<Part<T>, float>;

    void drop_plan() {
        if (has_plan_) cufftDestroy(plan_);
        has_plan_ = false;
    }

    long length_ = 0;
    bool has_plan_ = false;
    cufftHandle plan_ = 0;
    DeviceBuffer<Value> data_;
};

template <class T>
void start_cufft(CufftBatch<T>** state) {
    *state = new CufftBatch<T>;
}

template <class T>
void stop_cufft(CufftBatch<T>* state) {
    delete state;
}

template <class Transform, class In, class Out>
void transform_rows(Transform transform, udop::Array<const In> in, udop::Array<Out> out, udop::Region box,
                    CufftBatch<In>& batch, cudaStream_t stream) {
    const long length = transform.length;
    if (!has_points(length, transform.outputs())) return;
    Cartesian<Part<In>>* const data = batch.prepare(length, stream);
    const udop::Region frames = with_last_axis(box, length);
    for (long first = 0; first < frames.rows(); first += batch.rows()) {
        const long rows = std::min(batch.rows(), frames.rows() - first);
        launch_points(stream, 0, rows, 0, length, [=] __device__(long row, long k) {
            data[row * length + k] = transform.point(&in[frames.row(first + row)], k);
        });
        batch.transform(stream);
        launch_points(stream, 0, rows, 0, transform.outputs(), [=] __device__(long row, long i) {
            store(&out[frames.row(first + row)], i, transform.finish(data[row * length + transform.bin(i)]));
        });
    }
}

/// KERNEL fft_cufft
/// > Fft
/// @cuda
/// SETUP start_cufft
/// FINISH stop_cufft
/// LINK -lcufft
template <class T>
void fft_cufft(udop::Array<const T> in, udop::Array<T> out, udop::Region shape_box, long N, bool shift,
               CufftBatch<T>* state, cudaStream_t stream) {
    transform_rows(Forward<T>{N, shift}, in, out, shape_box, *state, stream);
}

/// KERNEL inverse_fft_cufft
/// > InverseFft
/// @cuda
/// SETUP start_cufft
/// FINISH stop_cufft
/// LINK -lcufft
template <class T>
void inverse_fft_cufft(udop::Array<const T> in, udop::Array<T> out, udop::Region shape_box, long N,
                       bool shift, CufftBatch<T>* state, cudaStream_t stream) {
    transform_rows(Inverse<T>{N, shift}, in, out, shape_box, *state, stream);
}

/// KERNEL real_fft_cufft
/// > RealFft
/// @cuda
/// SETUP start_cufft
/// FINISH stop_cufft
/// LINK -lcufft
template <class T, class C>
void real_fft_cufft(udop::Array<const T> in, udop::Array<C> out, udop::Region shape_box, long N,
                    CufftBatch<T>* state, cudaStream_t stream) {
    transform_rows(RealForward<T>{N}, in, out, shape_box, *state, stream);
}

/// KERNEL inverse_real_fft_cufft
/// > InverseRealFft
/// @cuda
/// SETUP start_cufft
/// FINISH stop_cufft
/// LINK -lcufft
template <class T, class R>
void inverse_real_fft_cufft(udop::Array<const T> in, udop::Array<R> out, udop::Region shape_box, long K,
                            int odd, CufftBatch<T>* state, cudaStream_t stream) {
    transform_rows(RealInverse<T>{real_length(K, odd)}, in, out, shape_box, *state, stream);
}

}  // namespace components
