#include "editor/style/theme.hpp"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QPalette>
#include <QStyleFactory>
#include <array>

namespace udop::editor {
namespace {

const Theme light_theme{.dark = false,
                        .window = 0xf3f4f6,
                        .surface = 0xffffff,
                        .canvas = 0xfafbfc,
                        .grid = 0xe9ecf0,
                        .border = 0xd0d5dd,
                        .text = 0x1d2430,
                        .faint_text = 0x667085,
                        .accent = 0x2f6fde,
                        .wire = 0x7d8899,
                        .loop = 0x7a52cc,
                        .note = 0xfff3bf,
                        .error = 0xd92d20,
                        .warning = 0xc26a00,
                        .success = 0x12884f};

const Theme dark_theme{.dark = true,
                       .window = 0x24272e,
                       .surface = 0x2e323b,
                       .canvas = 0x1a1c21,
                       .grid = 0x23262d,
                       .border = 0x434956,
                       .text = 0xe4e7ec,
                       .faint_text = 0x9aa3b2,
                       .accent = 0x4f8ff7,
                       .wire = 0x8791a3,
                       .loop = 0xb195f5,
                       .note = 0x4a4324,
                       .error = 0xf97066,
                       .warning = 0xf5b041,
                       .success = 0x47cd89};

const Theme* current = &light_theme;

QPalette palette_of(const Theme& colours) {
    QPalette palette(colours.surface, colours.window);
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, colours.text);
        palette.setColor(QPalette::Disabled, role, blend(colours.text, colours.window, 0.6));
    }
    palette.setColor(QPalette::Base, colours.surface);
    palette.setColor(QPalette::ToolTipBase, colours.surface);
    palette.setColor(QPalette::AlternateBase, blend(colours.surface, colours.window, 0.5));
    palette.setColor(QPalette::PlaceholderText, blend(colours.faint_text, colours.surface, 0.2));
    palette.setColor(QPalette::Highlight, colours.accent);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, colours.accent);
    return palette;
}

QString style_sheet_of(const Theme& colours) {
    QFile file(":/style/style.qss");
    file.open(QFile::ReadOnly);
    QString sheet = file.readAll();
    const std::initializer_list<std::pair<const char*, QColor>> names{
        {"@window", colours.window},
        {"@surface", colours.surface},
        {"@border", colours.border},
        {"@text", colours.text},
        {"@faint", colours.faint_text},
        {"@accent", colours.accent},
        {"@error", colours.error},
        {"@hover", blend(colours.window, colours.text, 0.08)},
        {"@chosen", blend(colours.surface, colours.accent, 0.22)},
        {"@banner", blend(colours.surface, colours.warning, 0.2)}};
    for (const auto& [name, colour] : names) sheet.replace(name, colour.name());
    return sheet;
}

}  // namespace

const Theme& theme() { return *current; }

void use_theme(bool dark) {
    current = dark ? &dark_theme : &light_theme;
    if (qApp->styleSheet().isEmpty()) QApplication::setStyle(QStyleFactory::create("Fusion"));
    QApplication::setPalette(palette_of(*current));
    qApp->setStyleSheet(style_sheet_of(*current));
}

QColor series_colour(int index) {
    constexpr std::array<QRgb, 10> colours{0x3572c6, 0xc4661f, 0x23876b, 0x8357c5, 0xb8467a,
                                           0x1f83a1, 0x6f8224, 0x5961c9, 0x96693f, 0x5c6f87};
    return colours.at(static_cast<std::size_t>(index) % colours.size());
}

QColor colour_of(std::string_view name) {
    int hash = 0;
    for (const unsigned char byte : name) hash = (hash * 31 + byte) % 65'521;
    return series_colour(hash);
}

QColor blend(const QColor& from, const QColor& to, double share) {
    const auto mix = [&](int start, int end) { return qRound(start + (end - start) * share); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

QFont code_font() {
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setStyleHint(QFont::Monospace);
    font.setPointSizeF(QApplication::font().pointSizeF());
    return font;
}

}  // namespace udop::editor
