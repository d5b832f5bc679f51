// Takes integers to floating point and back. On the way back, the last bit counts.
#include <complex>
#include <cstdint>
#include <cstring>

/// UDOP ToReal
/// Numbers from -2 to 2 that fill their mantissas.
/// TYPE T = uint8|uint32
/// TYPE R = float|double|complex64|complex128
/// + T[H][W] in
/// - R[H][W] out
/// PURE
/// KERNEL to_real
/// > ToReal
/// @cpu
template <class T, class R>
void to_real(const T* in, R* out, long H, long W) {
    using Part = decltype(std::real(*out));
    constexpr long parts = sizeof(R) / sizeof(Part);
    for (long n = 0; n < H * W * parts; n++) {
        const std::uint32_t seed = in[n / parts] + static_cast<std::uint32_t>(n);
        reinterpret_cast<Part*>(out)[n] = static_cast<Part>(seed * 2654435761U / 1073741827.0 - 2);
    }
}

/// UDOP ToBits
/// TYPE T = uint8|uint32
/// TYPE R = float|double|complex64|complex128
/// + R[H][W] in
/// - T[H][W] out
/// PURE
/// KERNEL to_bits
/// > ToBits
/// @cpu
template <class T, class R>
void to_bits(const R* in, T* out, long H, long W) {
    for (long n = 0; n < H * W; n++) {
        unsigned char bytes[sizeof(R)];
        std::memcpy(bytes, in + n, sizeof bytes);
        out[n] = 0;
        for (const unsigned char byte : bytes) out[n] = out[n] * 33 + byte;
    }
}

/// UDOP Product
/// A compiler is tempted to fuse these in the body of a vector loop, but not in its remainder.
/// TYPE R = complex64|complex128
/// + R[H][W] a
/// + R[H][W] b
/// - R[H][W] out
/// SPLIT H W
/// KERNEL product_cpp
/// > Product
/// @cpu
template <class R>
void product_cpp(const R* a, const long* a_stride, const R* b, const long* b_stride, R* out,
                 const long* out_stride, long H_begin, long H_end, long W_begin, long W_end) {
    for (long y = H_begin; y < H_end; y++)
        for (long x = W_begin; x < W_end; x++) {
            const R p = a[y * a_stride[0] + x];
            const R q = b[y * b_stride[0] + x];
            out[y * out_stride[0] + x] = {p.real() * q.real() - p.imag() * q.imag(),
                                          p.real() * q.imag() + p.imag() * q.real()};
        }
}

/// UDOP Exp
/// A compiler is tempted to call a vector library, whose last bits differ.
/// TYPE R = float|double
/// + R[H][W] in
/// - R[H][W] out
/// SPLIT H W
