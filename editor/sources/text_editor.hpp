#pragma once

#include <QWidget>
#include <filesystem>

namespace udop::editor {

/// Starts the command that the user chose, else $VISUAL if that opens a window, else the desktop's editor
/// for plain text. If none starts, it asks for a command. No shell is involved.
void open_in_text_editor(const std::filesystem::path& file, int line, QWidget* parent);

/// Asks for that command, and remembers it.
void choose_text_editor(QWidget* parent);

}  // namespace udop::editor
