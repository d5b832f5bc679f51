#pragma once

#include <filesystem>
#include <string>

#include "codegen/variant.hpp"

// A Fortran kernel's adapter has two halves, since only C can give an array pointer any strides.
namespace udop {

/// The C source that defines `udop_entry_points`, describes the arrays and calls the other half.
std::string fortran_caller(const Variant& variant, const std::filesystem::path& prefix);

/// The bind(C) module that converts the other arguments and calls the kernel.
/// Throws DiagnosticError if an external procedure has an argument whose kind is not known.
std::string fortran_adapter(const Variant& variant, const std::filesystem::path& prefix);

}  // namespace udop
