#pragma once

#include <QPlainTextEdit>
#include <filesystem>
#include <optional>

#include "editor/run/runner.hpp"

class QSyntaxHighlighter;

namespace udop::editor {

/// What the last job printed, up to its last 10,000 lines. The runner must last while the panel is shown.
class LogPanel : public QPlainTextEdit {
    Q_OBJECT
public:
    explicit LogPanel(Runner& runner, QWidget* parent = nullptr);

    [[nodiscard]] QString text() const { return toPlainText(); }

Q_SIGNALS:
    /// The file is absolute. It may be a graph that is unsaved.
    void place_chosen(const std::filesystem::path& file, int line);

protected:
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void add_lines(Voice voice, const QStringList& lines);
    [[nodiscard]] std::optional<Mention> mention_at(const QPoint& point) const;

    Runner& runner_;
    QSyntaxHighlighter* colours_ = nullptr;
    bool is_blank_ = true;
};

}  // namespace udop::editor
