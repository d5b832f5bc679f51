#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "codegen/project.hpp"
#include "toolchain/build_cache.hpp"
#include "toolchain/toolchain.hpp"

namespace udop {

/// Writes the project into the empty `folder` and makes every target there, in parallel and through the
/// cache. Returns the products by target. Throws Error with the messages of the commands that failed.
std::map<std::string, Product> build_project(const Project& project, const Toolchain& toolchain,
                                             const std::filesystem::path& folder);

/// Writes the file below `folder`, with the folders on its way.
void write_project_file(const std::filesystem::path& folder, const ProjectFile& file);

}  // namespace udop
