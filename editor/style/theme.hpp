#pragma once

#include <QColor>
#include <QFont>
#include <string_view>

namespace udop::editor {

struct Theme {
    bool dark = false;
    QColor window;   ///< Behind panels and tool bars.
    QColor surface;  ///< Lists, fields and nodes.
    QColor canvas;
    QColor grid;
    QColor border;
    QColor text;
    QColor faint_text;
    QColor accent;
    QColor wire;
    QColor loop;
    QColor note;
    QColor error;
    QColor warning;
    QColor success;
};

/// Ask for it while painting: every widget is repainted when it changes.
const Theme& theme();
/// Restyles the whole application. Widgets then get QEvent::PaletteChange.
void use_theme(bool dark);

/// One of ten colours that differ well and carry white text. They repeat.
QColor series_colour(int index);
/// The series colour that a name always has.
QColor colour_of(std::string_view name);
/// `share` of the way from one colour to the other.
QColor blend(const QColor& from, const QColor& to, double share);

QFont code_font();

}  // namespace udop::editor
