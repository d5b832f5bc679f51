#pragma once

#include <string>
#include <vector>

#include "model/library/udop.hpp"

// A UDOP's declaration in the words of its annotations.
namespace udop {

/// Empty for `closed`.
std::string to_string(Boundary boundary);
std::string to_string(Reduction reduction);
/// "float", "bool", "path".
std::string to_string(const ParameterType& type);
std::string type_text(const ParameterDeclaration& parameter);

/// The argument of `from` for a scaled axis: "h*2+1".
std::string scale_text(const AxisDeclaration& axis, const Udop& udop);

/// Its directives, but for `UDOP` and `CATEGORY`: "+ float[H][W] u halo(1)", "SPLIT H W".
std::vector<std::string> declaration_lines(const Udop& udop);

}  // namespace udop
