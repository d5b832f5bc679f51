/* Planned with given costs, never run: the bodies do not matter. */

/// UDOP Make
/// - float[I][J][K] out
/// KERNEL make
/// > Make
/// @cpu
void make(float* out) { out[0] = 0; }

/// UDOP Solve
/// + float[I][J][K] in halo(1)
/// - float[I][J][K] out border(in)
/// SPLIT I J K
/// KERNEL solve_cpu
/// > Solve
/// @cpu
void solve_cpu(const float* in, const long* in_stride, float* out, const long* out_stride, long I_begin,
               long I_end, long J_begin, long J_end, long K_begin, long K_end) {}

/// UDOP Drop
/// + float[I][J][K] in
/// KERNEL drop
/// > Drop
/// @cpu
void drop(const float* in) {}
