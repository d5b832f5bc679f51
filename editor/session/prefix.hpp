#pragma once

#include <filesystem>

namespace udop::editor {

/// The folder above this program's, which holds bin/udopc and share/udop/.
std::filesystem::path prefix();
inline std::filesystem::path udopc_program() { return prefix() / "bin/udopc"; }
inline std::filesystem::path shared_folder() { return prefix() / "share/udop"; }

}  // namespace udop::editor
