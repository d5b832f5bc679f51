#include "editor/run/log_panel.hpp"

#include <QMouseEvent>
#include <QScrollBar>
#include <QSyntaxHighlighter>
#include <QTextBlock>
#include <utility>

#include "editor/style/strings.hpp"
#include "editor/style/theme.hpp"

namespace udop::editor {
namespace {

constexpr int most_log_lines = 10'000;
constexpr int said_by_tools = QTextFormat::UserProperty;

std::optional<Mention> mention_in(const QString& text, const Runner& runner) {
    return find_mention(text, runner.working_folder(), runner.job().unsaved);
}

/// Kernels' output has the colour of text. The tools' is faint, unless it is a warning or an error.
class Colours : public QSyntaxHighlighter {
public:
    Colours(QTextDocument* document, const Runner& runner) : QSyntaxHighlighter(document), runner_(runner) {}

protected:
    void highlightBlock(const QString& text) override {
        if (currentBlock().blockFormat().boolProperty(said_by_tools)) {
            const std::optional<Severity> severity = severity_of(text);
            const QColor alarm = severity == Severity::error ? theme().error : theme().warning;
            setFormat(0, static_cast<int>(text.size()), severity ? alarm : theme().faint_text);
        }
        if (const std::optional<Mention> mention = mention_in(text, runner_)) {
            QTextCharFormat link;
            link.setForeground(theme().accent);
            link.setFontUnderline(true);
            setFormat(static_cast<int>(mention->begin), static_cast<int>(mention->end - mention->begin),
                      link);
        }
    }

private:
    const Runner& runner_;
};

QString verdict(const Outcome& outcome) {
    if (outcome.left_running) return "Left running. Opening this graph again picks it up.";
    if (!outcome.succeeded) return outcome.stopped ? "Stopped." : "Failed.";
    return outcome.record->seconds ? "Done." : "Compiled.";
}

}  // namespace

LogPanel::LogPanel(Runner& runner, QWidget* parent) : QPlainTextEdit(parent), runner_(runner) {
    setReadOnly(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setFont(code_font());
    setMaximumBlockCount(most_log_lines);
    setPlaceholderText("Messages from compiling, and what the kernels print, appear here.");
    viewport()->setMouseTracking(true);
    colours_ = new Colours(document(), runner);
    colours_->rehighlight();  // Until its first pass, a highlighter ignores changes.

    connect(&runner, &Runner::started, this, [this] {
        clear();
        is_blank_ = true;
        const QString graph = qt(runner_.job().graph.filename());
        const QString job = runner_.slurm_job();
        add_lines(Voice::tools, {job.isEmpty() ? "Compiling " + graph + "…"
                                               : "Picking up job " + job + " of " + graph + "…"});
    });
    connect(&runner, &Runner::printed, this, &LogPanel::add_lines);
    connect(&runner, &Runner::finished, this,
            [this](const Outcome& outcome) { add_lines(Voice::tools, {verdict(outcome)}); });
}

void LogPanel::add_lines(Voice voice, const QStringList& lines) {
    QScrollBar& bar = *verticalScrollBar();
    const bool follows = bar.value() == bar.maximum();
    QTextBlockFormat format;
    format.setProperty(said_by_tools, voice == Voice::tools);

    QTextCursor cursor(document());
    cursor.movePosition(QTextCursor::End);
    cursor.beginEditBlock();
    std::exchange(is_blank_, false) ? cursor.setBlockFormat(format) : cursor.insertBlock(format);
    cursor.insertText(lines.join('\n'));
    cursor.endEditBlock();
    if (follows) bar.setValue(bar.maximum());
}

std::optional<Mention> LogPanel::mention_at(const QPoint& point) const {
    const QTextCursor cursor = cursorForPosition(point);
    const QRect caret = cursorRect(cursor);
    if (point.y() > caret.bottom() || point.x() > caret.x() + caret.height()) return std::nullopt;
    const std::optional<Mention> mention = mention_in(cursor.block().text(), runner_);
    const int column = cursor.positionInBlock();
    return mention && column >= mention->begin && column <= mention->end ? mention : std::nullopt;
}

void LogPanel::mouseMoveEvent(QMouseEvent* event) {
    QPlainTextEdit::mouseMoveEvent(event);
    viewport()->setCursor(mention_at(event->pos()) ? Qt::PointingHandCursor : Qt::IBeamCursor);
}

void LogPanel::mouseReleaseEvent(QMouseEvent* event) {
    QPlainTextEdit::mouseReleaseEvent(event);
    if (event->button() != Qt::LeftButton || textCursor().hasSelection()) return;
    if (const std::optional<Mention> mention = mention_at(event->pos()))
        Q_EMIT place_chosen(mention->file, mention->line);
}

void LogPanel::changeEvent(QEvent* event) {
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && colours_ != nullptr) colours_->rehighlight();
}

}  // namespace udop::editor
