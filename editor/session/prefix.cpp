#include "editor/session/prefix.hpp"

#include <QCoreApplication>

#include "editor/style/strings.hpp"

namespace udop::editor {

std::filesystem::path prefix() { return to_path(QCoreApplication::applicationDirPath()).parent_path(); }

}  // namespace udop::editor
