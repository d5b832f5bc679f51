#include "random.hpp"

#include "../support/loops.cuh"

namespace components {

/// KERNEL random_cuda
/// > Random
/// @cuda
template <class T>
void random_cuda(udop::Array<T> out, const char* distribution, double low, double high, double mean,
                 double deviation, long seed, long firing, long iteration, udop::Region shape_box,
                 cudaStream_t stream) {
    with_draw(out, sequence_of_token(seed, firing, iteration), {distribution, low, high, mean, deviation},
              [&](const auto& draw) { for_each(stream, shape_box, draw); });
}

}  // namespace components
