#pragma once

#include <QLabel>
#include <string>

namespace udop::editor {

inline std::string label(const QWidget& widget, const char* name) {
    return widget.findChild<QLabel*>(name)->text().toStdString();
}

}  // namespace udop::editor
