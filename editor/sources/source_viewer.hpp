#pragma once

#include <QWidget>
#include <filesystem>

#include "editor/sources/text_editor.hpp"

namespace udop::editor {

/// Shows a file in a read-only window, which follows it on disk. Each of the editor's windows has one such
/// viewer. Lines count from 1, and 0 marks none.
void show_source(const std::filesystem::path& file, int line, QWidget* parent);
/// The same, with a tree of the files that udopc generated there.
void show_generated(const std::filesystem::path& output_folder, QWidget* parent);

}  // namespace udop::editor
