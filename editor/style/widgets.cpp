#include "editor/style/widgets.hpp"

#include <QApplication>
#include <QIconEngine>
#include <QPainter>
#include <QScreen>
#include <QSvgRenderer>

#include "editor/style/theme.hpp"

namespace udop::editor {
namespace {

constexpr double icon_side = 24;

QSvgRenderer& drawings() {
    static auto* const renderer = new QSvgRenderer(QString(":/style/icons.svg"), qApp);
    return *renderer;
}

class ThemedIcon : public QIconEngine {
public:
    explicit ThemedIcon(QString name) : name_(std::move(name)) {}

    [[nodiscard]] QIconEngine* clone() const override { return new ThemedIcon(name_); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatioF(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/) override {
        QPixmap picture(size);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        painter.scale(size.width() / icon_side, size.height() / icon_side);
        drawings().render(&painter, name_, drawings().boundsOnElement(name_));
        painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
        painter.fillRect(QRectF(0, 0, icon_side, icon_side), colour(mode));
        return picture;
    }

private:
    [[nodiscard]] QColor colour(QIcon::Mode mode) const {
        if (mode == QIcon::Disabled) return blend(theme().text, theme().window, 0.7);
        if (name_ == "error" || name_ == "stop") return theme().error;
        if (name_ == "warning") return theme().warning;
        if (name_ == "run" || name_ == "done") return theme().success;
        return blend(theme().text, theme().window, 0.2);
    }

    QString name_;
};

}  // namespace

QLabel* make_label(const QString& text, const char* role) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setIndent(0);
    if (role != nullptr) label->setProperty("role", role);
    return label;
}

QLabel* make_paragraph(const QString& text, const char* role) {
    QLabel* label = make_label(text, role);
    label->setWordWrap(true);
    return label;
}

void resize_within_screen(QWidget& window, int width, int height) {
    window.resize(QSize(width, height).boundedTo(window.screen()->availableSize() - QSize(20, 70)));
}

QIcon icon(const QString& name) { return QIcon(new ThemedIcon(name)); }

}  // namespace udop::editor
