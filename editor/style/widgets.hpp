#pragma once

#include <QIcon>
#include <QLabel>

namespace udop::editor {

/// A label that shows its text as it is. `role` is title, heading, faint or error; see style.qss.
QLabel* make_label(const QString& text, const char* role = nullptr);
/// The same, wrapped to the width that it gets.
QLabel* make_paragraph(const QString& text, const char* role = nullptr);

/// Resizes a window, but leaves room on the screen for its frame.
void resize_within_screen(QWidget& window, int width, int height);

/// A drawing from icons.svg, by its id. It follows the theme, and is sharp at any size.
QIcon icon(const QString& name);

}  // namespace udop::editor
