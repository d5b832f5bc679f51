#include "fill.hpp"

#include "../support/loops.hpp"

namespace components {

/// KERNEL fill_cpu
/// > Fill
/// @cpu
template <class T>
void fill_cpu(udop::Array<T> out, double value, udop::Region shape_box) {
    for_each(shape_box, Fill<T>{out, convert<T>(value)});
}

}  // namespace components
