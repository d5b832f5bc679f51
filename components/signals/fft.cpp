// The kernels that need no library. Unlike FFTW's, their bits do not depend on the CPU's instruction set.
#include "fft.hpp"

#include "stockham.hpp"

namespace components {

template <class T>
using PortableFftOf = PortableFft<Part<T>>;

template <class T>
void start_portable_fft(PortableFftOf<T>** state) {
    *state = new PortableFftOf<T>;
}

template <class T>
void stop_portable_fft(PortableFftOf<T>* state) {
    delete state;
}

template <class Transform, class In, class Out>
void transform_rows(Transform transform, udop::Array<const In> in, udop::Array<Out> out, udop::Region box,
                    PortableFftOf<In>& fft) {
    if (!has_points(transform.length, transform.outputs())) return;
    auto& data = fft.prepare(transform.length);
    const udop::Region frames = with_last_axis(box, transform.length);
    for (long row = 0, rows = frames.rows(); row < rows; row++) {
        const udop::Index start = frames.row(row);
        const In* from = &in[start];
        Out* to = &out[start];
        for (long k = 0; k < transform.length; k++) data.set(k, transform.point(from, k));
        fft.transform();
        for (long i = 0; i < transform.outputs(); i++) store(to, i, transform.finish(data[transform.bin(i)]));
    }
}

/// KERNEL fft_portable
/// > Fft
/// @cpu
/// SETUP start_portable_fft
/// FINISH stop_portable_fft
template <class T>
void fft_portable(udop::Array<const T> in, udop::Array<T> out, udop::Region shape_box, long N, bool shift,
                  PortableFftOf<T>* state) {
    transform_rows(Forward<T>{N, shift}, in, out, shape_box, *state);
}

/// KERNEL inverse_fft_portable
/// > InverseFft
/// @cpu
/// SETUP start_portable_fft
/// FINISH stop_portable_fft
template <class T>
void inverse_fft_portable(udop::Array<const T> in, udop::Array<T> out, udop::Region shape_box, long N,
                          bool shift, PortableFftOf<T>* state) {
    transform_rows(Inverse<T>{N, shift}, in, out, shape_box, *state);
}

/// KERNEL real_fft_portable
/// > RealFft
/// @cpu
/// SETUP start_portable_fft
/// FINISH stop_portable_fft
template <class T, class C>
void real_fft_portable(udop::Array<const T> in, udop::Array<C> out, udop::Region shape_box, long N,
                       PortableFftOf<T>* state) {
    transform_rows(RealForward<T>{N}, in, out, shape_box, *state);
}

/// KERNEL inverse_real_fft_portable
/// > InverseRealFft
/// @cpu
/// SETUP start_portable_fft
/// FINISH stop_portable_fft
template <class T, class R>
void inverse_real_fft_portable(udop::Array<const T> in, udop::Array<R> out, udop::Region shape_box, long K,
                               int odd, PortableFftOf<T>* state) {
    transform_rows(RealInverse<T>{real_length(K, odd)}, in, out, shape_box, *state);
}

}  // namespace components
