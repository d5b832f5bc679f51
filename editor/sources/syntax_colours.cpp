#include "editor/sources/syntax_colours.hpp"

#include <QRegularExpression>
#include <QSet>

#include "editor/style/theme.hpp"
#include "model/library/source_files.hpp"

namespace udop::editor {

struct Syntax {
    /// Its groups are those of Token, in that order, and then a word.
    QRegularExpression tokens;
    QSet<QString> keywords;
    bool ignores_case = false;
};

namespace {

enum Token { annotation = 1, comment, block_comment, directive, string, number };
enum LineState { plain, in_block_comment };

constexpr int longest_coloured_line = 2000;
constexpr const char* never = "(?!)";

struct Patterns {
    const char* annotation = never;
    const char* comment = never;
    const char* block_comment = never;
    const char* directive = never;
    const char* string = never;
};

Syntax make_syntax(const Patterns& patterns, const QString& keywords, bool ignores_case = false) {
    const QStringList groups{patterns.annotation, patterns.comment, patterns.block_comment,
                             patterns.directive,  patterns.string,  R"(\.?\d(?:[eEdD][+-]|[\w.]|'\d)*)",
                             R"([A-Za-z_]\w*)"};
    const QStringList words = keywords.split(' ');
    return {QRegularExpression('(' + groups.join(")|(") + ')'), {words.begin(), words.end()}, ignores_case};
}

const Syntax& c_family() {
    static const Syntax syntax = make_syntax(
        {.annotation = R"(^\s*///.*)",
         .comment = "//.*",
         .block_comment = R"(/\*)",
         .directive = R"(^\s*#\s*\w+)",
         .string = R"("(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'|(?<=include )<[^>]*>)"},
        "alignas auto bool break case catch char class const const_cast constexpr continue decltype default "
        "delete do double else enum explicit extern false float for goto if inline int long namespace new "
        "noexcept nullptr operator override private protected public register reinterpret_cast restrict "
        "return short signed sizeof static static_assert static_cast struct switch template this throw true "
        "try typedef typename union unsigned using virtual void volatile while _Complex __restrict "
        "__restrict__ __constant__ __device__ __global__ __host__ __shared__ size_t int8_t int16_t int32_t "
        "int64_t uint8_t uint16_t uint32_t uint64_t");
    return syntax;
}

Syntax make_fortran(const char* comment) {
    return make_syntax(
        {.annotation = R"(^\s*!///.*)",
         .comment = comment,
         .directive = R"(^\s*#\s*\w+)",
         .string = R"("[^"]*"?|'[^']*'?)"},
        "allocatable allocate associate bind block call case character complex concurrent contains "
        "contiguous "
        "continue cycle deallocate dimension do double elemental else elseif end enddo endif exit external "
        "function if implicit integer intent interface intrinsic logical module none only optional parameter "
        "pointer precision print private program public pure read real recursive result return save select "
        "stop subroutine target then type use value where while write",
        true);
}

const Syntax* syntax_of(const std::filesystem::path& file) {
    static const Syntax fortran = make_fortran("!.*");
    static const Syntax fixed_fortran = make_fortran("^[cC*].*|!.*");
    static const Syntax json = make_syntax({.comment = "//.*",
                                            .block_comment = R"(/\*)",
                                            .directive = R"("(?:[^"\\]|\\.)*"(?=\s*:))",
                                            .string = R"("(?:[^"\\]|\\.)*"?)"},
                                           "true false null");
    if (file.extension() == ".json") return &json;
    const std::optional<FileKind> kind = kind_of(file);
    if (!kind) return nullptr;
    if (*kind == FileKind::fixed_fortran) return &fixed_fortran;
    return *kind == FileKind::fortran ? &fortran : &c_family();
}

}  // namespace

void SyntaxColours::choose_language(const std::filesystem::path& file) { syntax_ = syntax_of(file); }

void SyntaxColours::highlightBlock(const QString& line) {
    if (syntax_ == nullptr || line.size() > longest_coloured_line) return;
    setCurrentBlockState(plain);
    int position = previousBlockState() == in_block_comment ? colour_block_comment(line, 0, 0) : 0;
    while (position < line.size()) {
        const QRegularExpressionMatch match = syntax_->tokens.match(line, position);
        if (!match.hasMatch()) break;
        const int start = static_cast<int>(match.capturedStart());
        position = static_cast<int>(match.capturedEnd());
        const auto colour = [&](const QColor& with) { setFormat(start, position - start, with); };
        switch (match.lastCapturedIndex()) {
            case annotation:
                colour_annotation(line, start);
                break;
            case comment:
                colour(theme().faint_text);
                break;
            case block_comment:
                position = colour_block_comment(line, start, position);
                break;
            case directive:
                colour(theme().loop);
                break;
            case string:
                colour(theme().success);
                break;
            case number:
                colour(theme().warning);
                break;
            default:
                if (syntax_->keywords.contains(syntax_->ignores_case ? match.captured().toLower()
                                                                     : match.captured()))
                    colour(theme().accent);
        }
    }
}

int SyntaxColours::colour_block_comment(const QString& line, int start, int search_from) {
    const qsizetype closing = line.indexOf("*/", search_from);
    const int end = static_cast<int>(closing < 0 ? line.size() : closing + 2);
    setFormat(start, end - start, theme().faint_text);
    setCurrentBlockState(closing < 0 ? in_block_comment : plain);
    return end;
}

void SyntaxColours::colour_annotation(const QString& line, int start) {
    static const QRegularExpression keyword(
        R"(^\s*!?///\s*([-+>]|@\w+|(?:UDOP|KERNEL|PARAM|TYPE|SPLIT|PURE|STREAM|EFFECTS|FLOPS|CATEGORY|)"
        R"(REQUIRE|SETUP|FINISH|SHAPE|STEPS|OFFLOAD|FLAGS|LINK|SOURCES)\b))");
    const int length = static_cast<int>(line.size());
    setFormat(start, length, theme().faint_text);
    const QRegularExpressionMatch match = keyword.match(line);
    if (!match.hasMatch()) return;
    QTextCharFormat format;
    format.setForeground(theme().loop);
    setFormat(static_cast<int>(match.capturedEnd(1)), length, format);
    format.setFontWeight(QFont::Bold);
    setFormat(static_cast<int>(match.capturedStart(1)), static_cast<int>(match.capturedLength(1)), format);
}

}  // namespace udop::editor
