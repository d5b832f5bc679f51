#pragma once

#include <QSyntaxHighlighter>
#include <filesystem>

namespace udop::editor {

struct Syntax;

/// Colours keywords, numbers, strings, comments and annotations, a line at a time.
class SyntaxColours : public QSyntaxHighlighter {
public:
    explicit SyntaxColours(QTextDocument* document) : QSyntaxHighlighter(document) {}

    /// The name's ending gives the language of the text that comes next. An unknown one stays plain.
    void choose_language(const std::filesystem::path& file);

protected:
    void highlightBlock(const QString& line) override;

private:
    /// Returns where the comment ends in this line.
    int colour_block_comment(const QString& line, int start, int search_from);
    void colour_annotation(const QString& line, int start);

    const Syntax* syntax_ = nullptr;
};

}  // namespace udop::editor
