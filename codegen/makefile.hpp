#pragma once

#include <filesystem>
#include <string>

#include "codegen/project.hpp"

namespace udop {

/// The project's rules, and those that build the runtime and the control program from their sources.
/// Throws Error if a word holds a line break.
std::string makefile(const Project& project, const std::filesystem::path& prefix);

}  // namespace udop
