#pragma once

#include "codegen/project.hpp"
#include "codegen/variant.hpp"

// The CUDA twin of an OFFLOAD kernel, which udop-cc writes.
namespace udop {

/// A template, and the file of the project that the twin's rule runs.
inline constexpr const char* twin_script = "write-twin.sh";

/// The CUDA source, which is the target of `twin_rule`.
std::string twin_source(const Variant& variant);

/// What udop-cc reads: the kernel's file with its TYPEs.
ProjectFile twin_input(const Variant& variant);

Rule twin_rule(const Variant& variant);

/// For the adapter: `udop_fire`, which calls the twin with these values.
std::string twin_entry_function(const Variant& variant, const std::string& original,
                                const std::vector<std::string>& values);

}  // namespace udop
