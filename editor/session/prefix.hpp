#pragma once

#include <filesystem>

namespace udop::editor {

/// The folder above this program's, which holds bin/udopc and share/udop/.
std::filesystem::path prefix();
inline std::filesystem::path udopc_program() { return prefix() / "bin/udopc"; }
inline std::filesystem::path shared_folder() { return prefix() / "share/udop"; }

/// Whether a file, by its identity, came with UDOP. The editor saves no such file, even for a user who may.
bool is_installed(const std::filesystem::path& file);
/// That folder, or the user's home in place of an installed one.
std::filesystem::path own_folder(const std::filesystem::path& folder);

}  // namespace udop::editor
