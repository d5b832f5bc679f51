// Runs a point formula over a box on the CPU.
#pragma once

#include "grid.hpp"

template <class Formula>
void for_each(Box box, Formula formula) {
    for (long y = box.y_begin; y < box.y_end; y++)
#pragma omp simd
        for (long x = box.x_begin; x < box.x_end; x++) formula(y, x);
}

// Combines the formula's values into *total.
template <class Reduction, class Formula>
void reduce(Box box, Formula formula, double* total) {
    double value = *total;
    for (long y = box.y_begin; y < box.y_end; y++)
        for (long x = box.x_begin; x < box.x_end; x++) value = Reduction::combine(value, formula(y, x));
    *total = value;
}
