#include "norm.hpp"

#include "../support/loops.hpp"

namespace components {

/// KERNEL norm_cpu
/// > Norm
/// @cpu
/// FLAGS -fno-math-errno
template <class T>
void norm_cpu(udop::Array<const T> in, double* out, const char* kind) {
    with_norm(in, out, kind,
              [&](const auto& terms, const auto& reduction) { reduce(whole(in), terms, reduction); });
}

}  // namespace components
