#include "model/diagnostic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "model/unicode.hpp"

namespace udop {
namespace {

constexpr int tab_width = 4;
constexpr std::ptrdiff_t longest_excerpt = 120;  // Characters; generated JSON may be all on one line.
constexpr std::ptrdiff_t context_before = 40;

/// A source line as a terminal shows it, and the marks that go under it.
struct Excerpt {
    std::string text;
    std::string marks;

    void append(char32_t character, char first_mark, char further_marks) {
        if (character == '\t') {
            const std::size_t cells = tab_width - marks.size() % tab_width;
            text.append(cells, ' ');
            marks += first_mark + std::string(cells - 1, further_marks);
            return;
        }
        // A control character would act on the terminal.
        if (character < ' ' || (character >= 0x7F && character < 0xA0)) character = replacement_character;
        text::append_utf8(text, character);
        if (const int cells = display_width(character); cells > 0)
            marks += first_mark + std::string(cells - 1, further_marks);
    }
};

Excerpt excerpt_of(const Place& place) {
    // Only so much of the line is looked at, which holds more than an excerpt even in the longest characters.
    constexpr std::size_t reach = 4 * (longest_excerpt + 2);
    const std::string_view text = place.file->text;
    const std::size_t offset = std::min(place.span.offset, text.size());
    std::string_view before = text.substr(0, offset).substr(offset - std::min(offset, reach));
    before.remove_prefix(before.rfind('\n') + 1);
    std::string_view after = text.substr(offset, reach);
    after = after.substr(0, after.find('\n'));

    std::u32string line = decode_utf8(before);
    const std::ptrdiff_t caret = std::ssize(line);
    line += decode_utf8(after);
    const std::ptrdiff_t marked_end = caret + std::ssize(decode_utf8(after.substr(0, place.span.length)));

    const std::ptrdiff_t latest_start = std::max<std::ptrdiff_t>(std::ssize(line) - longest_excerpt, 0);
    const std::ptrdiff_t begin = std::clamp<std::ptrdiff_t>(caret - context_before, 0, latest_start);
    const std::ptrdiff_t end = std::min(begin + longest_excerpt, std::ssize(line));

    Excerpt excerpt;
    if (begin > 0) excerpt = {"...", "   "};
    for (std::ptrdiff_t at = begin; at < end; at++) {
        const char mark = at >= caret && at < marked_end ? '~' : ' ';
        excerpt.append(line[at], at == caret ? '^' : mark, mark);
    }
    if (excerpt.marks.find('^') == std::string::npos) excerpt.marks += '^';
    if (end < std::ssize(line)) excerpt.text += "...";
    excerpt.marks.erase(excerpt.marks.find_last_not_of(' ') + 1);
    return excerpt;
}

std::string finding_of(const Diagnostic& diagnostic) {
    const Place& place = diagnostic.place;
    return fmt::format("{}\n{} {}\n{}\n{}", place.file ? place.file->path.native() : "", place.span.offset,
                       static_cast<int>(diagnostic.severity), diagnostic.message, diagnostic.hint);
}

}  // namespace

void Diagnostics::add(Diagnostic diagnostic) {
    if (!findings_.insert(finding_of(diagnostic)).second) return;
    if (diagnostic.severity == Severity::error) error_count_++;
    all_.push_back(std::move(diagnostic));
}

void Diagnostics::error(Place place, std::string message, std::string hint) {
    add({.place = std::move(place), .message = std::move(message), .hint = std::move(hint)});
}

void Diagnostics::warning(Place place, std::string message, std::string hint) {
    add({.place = std::move(place),
         .message = std::move(message),
         .hint = std::move(hint),
         .severity = Severity::warning});
}

DiagnosticError::DiagnosticError(Diagnostic diagnostic)
    : Error(render(diagnostic)), diagnostic_(std::move(diagnostic)) {}

std::string render(const Diagnostic& diagnostic) {
    const Place& place = diagnostic.place;
    std::string text =
        fmt::format("{}{}: {}\n", place.file ? to_string(place) + ": " : "",
                    diagnostic.severity == Severity::error ? "error" : "warning", diagnostic.message);
    const std::string number = fmt::format("{:5}", place.line());
    const std::string margin(number.size(), ' ');
    if (place.file) {
        const Excerpt excerpt = excerpt_of(place);
        text += fmt::format("{} | {}\n{} | {}\n", number, excerpt.text, margin, excerpt.marks);
    }
    if (!diagnostic.hint.empty()) text += fmt::format("{} = hint: {}\n", margin, diagnostic.hint);
    return text;
}

std::string render(const Diagnostics& diagnostics) {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics.all()) text += render(diagnostic);
    return text;
}

}  // namespace udop
