#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "codegen/variant.hpp"

namespace udop {

/// The source that includes a C, C++ or CUDA kernel's file and defines `udop_entry_points`.
std::string c_adapter(const Variant& variant, const std::filesystem::path& prefix);

/// The start of such a source: a typedef for each TYPE, and the user's file.
std::string c_inclusion(const Variant& variant, const std::filesystem::path& file, Language language);

/// The name that udop/adapter.h gives the type.
std::string alias_of(ElementType type);

/// C expressions for an argument's value, and for its port's `udop_array`.
std::string c_value(const Argument& argument, const Variant& variant);
std::string c_array(const Argument& argument);

/// Defines udop_fire or its like, which calls `callee` with the `values`. The first stand for the
/// kernel's arguments.
std::string c_entry_function(const EntryPoint& entry, const std::string& callee, bool returns_status,
                             const std::vector<std::string>& values);

/// Defines `udop_entry_points` from those functions.
std::string c_entry_points(const Kernel& kernel);

}  // namespace udop
