#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "codegen/project.hpp"
#include "codegen/variant.hpp"

// A kernel whose files no compiler can read, as in UTF-16, is compiled from copies in adapters/.
namespace udop {

/// The name by which an adapter includes the copy of the file, if there is one.
std::optional<std::string> plain_copy_name(const Variant& variant, const std::filesystem::path& file);

std::vector<ProjectFile> plain_copy_files(const Variant& variant);

}  // namespace udop
