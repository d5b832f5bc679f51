#include "editor/style/strings.hpp"

#include <QLocale>

namespace udop::editor {

QString as_caption(QString text) { return text.replace('&', "&&").replace('\t', ' '); }

QString as_title(QString text) { return text.replace("[*]", "[*][*]"); }

QString duration_text(double seconds) {
    const auto in = [](double value, const char* unit) {
        const int decimals = value < 9.995 ? 2 : value < 99.95 ? 1 : 0;
        return QString::number(value, 'f', decimals) + ' ' + unit;
    };
    if (seconds >= 0.9995) return in(seconds, "s");
    if (seconds >= 0.9995e-3) return in(seconds * 1e3, "ms");
    return seconds > 0 ? in(seconds * 1e6, "µs") : "0 s";
}

QString counted(long count, const QString& noun) {
    return QString::number(count) + ' ' + noun + (count == 1 ? "" : "s");
}

QString grouped(long count) { return QLocale(QLocale::English).toString(count); }

QString grouped(long count, const QString& noun) {
    return grouped(count) + ' ' + noun + (count == 1 ? "" : "s");
}

}  // namespace udop::editor
