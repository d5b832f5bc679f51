#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "model/library/source_files.hpp"

// Kernel files as editors and web pages leave them, made fit for our scanners and for compilers.
namespace udop {

/// Reads a file with its outline, but not the files that it includes. Blanks beyond ASCII's, which would hide a
/// directive, become spaces outside quotes. Throws Error.
Source read_plain_source(const std::filesystem::path& path, FileKind kind);

/// These files and all that they include from beside themselves, by absolute path. Throws Error.
std::map<std::filesystem::path, SourcePtr> plain_copies_of(std::vector<std::filesystem::path> files);

}  // namespace udop
