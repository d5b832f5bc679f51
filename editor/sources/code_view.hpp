#pragma once

#include <QPlainTextEdit>
#include <filesystem>

namespace udop::editor {

class SyntaxColours;

/// Read-only source text, with line numbers and one marked line.
class CodeView : public QPlainTextEdit {
public:
    CodeView();

    /// `file` chooses the colouring.
    void set_source(const QString& text, const std::filesystem::path& file);
    /// Keeps the mark and the place that the user has scrolled to.
    void replace_text(const QString& text);
    /// Lines count from 1, and 0 marks none.
    void mark_line(int line);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void show_mark();
    void place_gutter();
    void paint_gutter();

    QWidget* gutter_;
    SyntaxColours* colours_;
    std::filesystem::path file_;
    int marked_line_ = 0;
};

}  // namespace udop::editor
