#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace udop {

/// Throws Error, with the path and the system's reason.
std::string read_file(const std::filesystem::path& path);

/// Replaces the file in one step, so that no reader and no failure sees half of it. Throws Error.
void write_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace udop
