/* Planned with given costs, never run: the bodies do not matter. */
#include <cstdint>

/// KERNEL solve_gpu
/// > Solve
/// @cuda
/// REQUIRE I >= 32 && J >= 32 && K >= 64
void solve_gpu(const float* in, const long* in_stride, float* out, const long* out_stride, long I_begin,
               long I_end, long J_begin, long J_end, long K_begin, long K_end, cudaStream_t stream) {}

/// KERNEL square_gpu
/// > SlowSquare
/// @cuda
void square_gpu(const int64_t* in, int64_t* out, cudaStream_t stream) {}
