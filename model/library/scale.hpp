#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/dataflow.hpp"
#include "model/library/block.hpp"

namespace udop {

struct ScaledDimension {
    int split_axis = none;
    Scale scale;
};

/// Reads one argument of `from(…)`: one of the split dimensions, multiplied and divided by positive numbers,
/// plus or minus a number. Throws DiagnosticError.
ScaledDimension read_scale(const AnnotationBlock& block, std::string_view formula,
                           const std::vector<std::string>& split);

}  // namespace udop
