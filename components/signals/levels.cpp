#include "levels.hpp"

#include "../support/loops.hpp"

namespace components {

/// KERNEL magnitude_cpu
/// > Magnitude
/// @cpu
/// FLAGS -fno-math-errno -fno-trapping-math
template <class T, class R>
void magnitude_cpu(udop::Array<const T> in, udop::Array<R> out, udop::Region shape_box) {
    for_each(shape_box, LevelFormula<Magnitude, T>{Magnitude{}, in, out});
}

/// KERNEL power_cpu
/// > Power
/// @cpu
template <class T, class R>
void power_cpu(udop::Array<const T> in, udop::Array<R> out, udop::Region shape_box) {
    for_each(shape_box, LevelFormula<Power, T>{Power{}, in, out});
}

/// KERNEL decibels_cpu
/// > Decibels
/// @cpu
/// FLAGS -fno-math-errno -fno-trapping-math
template <class T>
void decibels_cpu(udop::Array<const T> in, double reference, udop::Array<T> out, bool amplitude, double floor,
                  udop::Region shape_box) {
    for_each(shape_box, LevelFormula<Decibels, T>{Decibels(reference, amplitude, floor), in, out});
}

}  // namespace components
