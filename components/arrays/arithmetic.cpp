#include "arithmetic.hpp"

#include "../support/loops.hpp"

namespace components {

/// KERNEL add_cpu
/// > Add
/// @cpu
template <class T>
void add_cpu(udop::Array<const T> a, udop::Array<const T> b, udop::Array<T> out, udop::Region shape_box) {
    for_each(shape_box, Binary<Add, T>{a, b, out});
}

/// KERNEL subtract_cpu
/// > Subtract
/// @cpu
template <class T>
void subtract_cpu(udop::Array<const T> a, udop::Array<const T> b, udop::Array<T> out,
                  udop::Region shape_box) {
    for_each(shape_box, Binary<Subtract, T>{a, b, out});
}

/// KERNEL multiply_cpu
/// > Multiply
/// @cpu
template <class T>
void multiply_cpu(udop::Array<const T> a, udop::Array<const T> b, udop::Array<T> out,
                  udop::Region shape_box) {
    for_each(shape_box, Binary<Multiply, T>{a, b, out});
}

/// KERNEL divide_cpu
/// > Divide
/// @cpu
/// FLAGS -fno-trapping-math
template <class T>
void divide_cpu(udop::Array<const T> a, udop::Array<const T> b, udop::Array<T> out, udop::Region shape_box) {
    for_each(shape_box, Binary<Divide, T>{a, b, out});
}

/// KERNEL scale_cpu
/// > Scale
/// @cpu
/// FLAGS -fno-trapping-math
template <class T>
void scale_cpu(udop::Array<const T> in, udop::Array<T> out, double factor, double offset,
               udop::Region shape_box) {
    for_each(shape_box, Scale<T>{in, out, factor, offset});
}

/// KERNEL convert_cpu
/// > Convert
/// @cpu
/// FLAGS -fno-trapping-math
template <class S, class T>
void convert_cpu(udop::Array<const S> in, udop::Array<T> out, udop::Region shape_box) {
    for_each(shape_box, Convert<S, T>{in, out});
}

}  // namespace components
