#pragma once

#include <filesystem>
#include <string>

#include "codegen/variant.hpp"

namespace udop {

/// The C source that holds an @opencl kernel's program as text, and defines `udop_entry_points`.
std::string opencl_adapter(const Variant& variant, const std::filesystem::path& prefix);

}  // namespace udop
