#include "editor/sources/code_view.hpp"

#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>
#include <algorithm>

#include "editor/sources/syntax_colours.hpp"
#include "editor/style/theme.hpp"

namespace udop::editor {
namespace {

constexpr int gutter_padding = 10;
constexpr int tab_width = 4;
constexpr int longest_coloured_text = 300'000;  // Colouring more would stall the window.

}  // namespace

CodeView::CodeView() : gutter_(new QWidget(this)), colours_(new SyntaxColours(document())) {
    setReadOnly(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setLineWrapMode(NoWrap);
    setFont(code_font());
    setTabStopDistance(tab_width * fontMetrics().horizontalAdvance(' '));
    gutter_->installEventFilter(this);
    connect(this, &QPlainTextEdit::blockCountChanged, this, &CodeView::place_gutter);
    connect(this, &QPlainTextEdit::updateRequest, gutter_, qOverload<>(&QWidget::update));
}

void CodeView::set_source(const QString& text, const std::filesystem::path& file) {
    file_ = file;
    marked_line_ = 0;
    colours_->choose_language(text.size() > longest_coloured_text ? "" : file);
    setPlainText(text);
    show_mark();
}

void CodeView::replace_text(const QString& text) {
    const QPoint scrolled(horizontalScrollBar()->value(), verticalScrollBar()->value());
    const int marked = marked_line_;
    const int cursor_line = std::min(textCursor().blockNumber(), static_cast<int>(text.count('\n')));
    set_source(text, file_);
    marked_line_ = marked;
    show_mark();
    setTextCursor(QTextCursor(document()->findBlockByNumber(cursor_line)));
    horizontalScrollBar()->setValue(scrolled.x());
    verticalScrollBar()->setValue(scrolled.y());
}

void CodeView::mark_line(int line) {
    marked_line_ = std::clamp(line, 0, blockCount());
    show_mark();
    setTextCursor(QTextCursor(document()->findBlockByNumber(std::max(marked_line_ - 1, 0))));
    // What matters mostly follows the line, as a kernel follows its annotation.
    const int lines_shown = viewport()->height() / fontMetrics().lineSpacing();
    verticalScrollBar()->setValue(marked_line_ - lines_shown / 4);
}

void CodeView::show_mark() {
    QList<QTextEdit::ExtraSelection> marks;
    if (marked_line_ > 0 && marked_line_ <= blockCount()) {
        QTextEdit::ExtraSelection& mark = marks.emplace_back();
        mark.cursor = QTextCursor(document()->findBlockByNumber(marked_line_ - 1));
        mark.format.setBackground(blend(theme().surface, theme().accent, 0.16));
        mark.format.setProperty(QTextFormat::FullWidthSelection, true);
    }
    setExtraSelections(marks);
}

void CodeView::place_gutter() {
    const int width =
        fontMetrics().horizontalAdvance(QString::number(std::max(blockCount(), 99))) + 2 * gutter_padding;
    setViewportMargins(width, 0, 0, 0);
    gutter_->setGeometry(0, 0, width, height());
}

void CodeView::paint_gutter() {
    QPainter painter(gutter_);
    painter.fillRect(gutter_->rect(), blend(theme().surface, theme().window, 0.6));
    painter.setFont(font());
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const QRectF line = blockBoundingGeometry(block).translated(contentOffset());
        if (line.top() > viewport()->height()) break;
        const int number = block.blockNumber() + 1;
        painter.setPen(number == marked_line_ ? theme().accent : theme().faint_text);
        painter.drawText(QRectF(0, line.top(), gutter_->width() - gutter_padding, line.height()),
                         Qt::AlignRight | Qt::AlignTop, QString::number(number));
    }
}

void CodeView::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    place_gutter();
}

void CodeView::changeEvent(QEvent* event) {
    QPlainTextEdit::changeEvent(event);
    if (event->type() != QEvent::PaletteChange) return;
    colours_->rehighlight();
    show_mark();
}

bool CodeView::eventFilter(QObject* watched, QEvent* event) {
    if (watched != gutter_ || event->type() != QEvent::Paint)
        return QPlainTextEdit::eventFilter(watched, event);
    paint_gutter();
    return true;
}

}  // namespace udop::editor
