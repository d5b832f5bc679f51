#include "editor/session/prefix.hpp"

#include <QCoreApplication>

#include <QDir>
#include "editor/document/paths.hpp"
#include "editor/style/strings.hpp"

namespace udop::editor {

std::filesystem::path prefix() { return to_path(QCoreApplication::applicationDirPath()).parent_path(); }

bool is_installed(const std::filesystem::path& file) { return lies_in(file, file_identity(shared_folder())); }

std::filesystem::path own_folder(const std::filesystem::path& folder) {
    return is_installed(folder) ? to_path(QDir::homePath()) : folder;
}

}  // namespace udop::editor
