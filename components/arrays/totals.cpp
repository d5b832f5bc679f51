#include "totals.hpp"

#include "../support/loops.hpp"

namespace components {

/// KERNEL sum_cpu
/// > Sum
/// @cpu
template <class T, class R>
void sum_cpu(udop::Array<const T> in, R* out, udop::Region shape_box) {
    reduce(shape_box, Elements<T, R>{in}, SumInto<R>{out});
}

/// KERNEL min_cpu
/// > Min
/// @cpu
template <class T>
void min_cpu(udop::Array<const T> in, T* out, udop::Region shape_box) {
    reduce(shape_box, Elements<T>{in}, MinInto<T>{out});
}

/// KERNEL max_cpu
/// > Max
/// @cpu
template <class T>
void max_cpu(udop::Array<const T> in, T* out, udop::Region shape_box) {
    reduce(shape_box, Elements<T>{in}, MaxInto<T>{out});
}

/// KERNEL dot_cpu
/// > Dot
/// @cpu
template <class T, class R>
void dot_cpu(udop::Array<const T> a, udop::Array<const T> b, R* out, udop::Region shape_box) {
    reduce(shape_box, Products<T, R>{a, b}, SumInto<R>{out});
}

}  // namespace components
