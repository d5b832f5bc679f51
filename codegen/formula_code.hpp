#pragma once

#include <filesystem>
#include <string>

#include "codegen/variant.hpp"

namespace udop {

/// The C++ class `udop_formula`, which computes the formula of the variant's UDOP on a CPU or a GPU.
std::string formula_code(const Variant& variant, const std::filesystem::path& prefix);

}  // namespace udop
