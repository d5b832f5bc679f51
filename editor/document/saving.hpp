#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace udop::editor {

struct FileToSave {
    std::filesystem::path path;
    std::string bytes;
};

/// Replaces the files in this order, once all are written in full, so that a full disk or a read-only
/// folder or file leaves each of them as it was. Makes the folders that they lack. Throws Error.
void save_together(const std::vector<FileToSave>& files);

}  // namespace udop::editor
