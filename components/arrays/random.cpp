#include "random.hpp"

#include "../support/loops.hpp"

namespace components {

/// KERNEL random_cpu
/// > Random
/// @cpu
/// FLAGS -fno-math-errno -fno-trapping-math
template <class T>
void random_cpu(udop::Array<T> out, const char* distribution, double low, double high, double mean,
                double deviation, long seed, long firing, long iteration, udop::Region shape_box) {
    with_draw(out, sequence_of_token(seed, firing, iteration), {distribution, low, high, mean, deviation},
              [&](const auto& draw) { for_each(shape_box, draw); });
}

}  // namespace components
