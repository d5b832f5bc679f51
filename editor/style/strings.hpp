#pragma once

#include <QString>
#include <filesystem>
#include <string>
#include <string_view>

namespace udop::editor {

/// The model's strings and paths are UTF-8.
inline QString qt(std::string_view text) { return QString::fromUtf8(text.data(), std::ssize(text)); }
inline QString qt(const std::string& text) { return QString::fromStdString(text); }
inline QString qt(const std::filesystem::path& path) { return qt(path.native()); }
inline std::filesystem::path to_path(const QString& text) { return text.toStdString(); }

/// For labels and tool tips, which would take a user's `<b>` for markup.
inline QString escaped(std::string_view text) { return qt(text).toHtmlEscaped().replace('\n', "<br>"); }

/// For menus and buttons, which would take `&` for a mnemonic and what follows a tab for a shortcut.
QString as_caption(QString text);
/// For a window, which would take `[*]` for the place of its mark of unsaved changes.
QString as_title(QString text);

/// "1.25 s", "340 ms", "12 µs".
QString duration_text(double seconds);
/// "1 worker", "2 workers".
QString counted(long count, const QString& noun);
/// "10,000", and "10,000 cores".
QString grouped(long count);
QString grouped(long count, const QString& noun);

}  // namespace udop::editor
