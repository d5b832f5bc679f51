#include "model/diagnostic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

#include "base/files.hpp"
#include "model/unicode.hpp"

namespace udop {
namespace {

constexpr int tab_width = 4;
constexpr std::ptrdiff_t longest_excerpt = 120;  // Characters; generated JSON may be all on one line.
constexpr std::ptrdiff_t context_before = 40;

std::size_t clamped_offset(const Place& place) {
    return std::min(place.span.offset, place.file->text.size());
}

std::size_t line_start(const Place& place) {
    return std::string_view(place.file->text).substr(0, clamped_offset(place)).rfind('\n') + 1;
}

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
        append_utf8(text, character);
        if (const int cells = display_width(character); cells > 0)
            marks += first_mark + std::string(cells - 1, further_marks);
    }
};

Excerpt excerpt_of(const Place& place) {
    const std::string_view rest = std::string_view(place.file->text).substr(line_start(place));
    const std::string_view bytes = rest.substr(0, rest.find('\n'));
    const std::u32string line = decode_utf8(bytes);
    const std::ptrdiff_t caret = place.column() - 1;
    const std::string_view marked =
        bytes.substr(clamped_offset(place) - line_start(place), place.span.length);
    const std::ptrdiff_t marked_end = caret + std::ssize(decode_utf8(marked));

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

/// The fewest insertions, deletions, replacements and swaps of neighbours from `a` to `b`, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    const auto same = [&](std::size_t i, std::size_t j) {
        return std::tolower(static_cast<unsigned char>(a[i - 1])) ==
               std::tolower(static_cast<unsigned char>(b[j - 1]));
    };
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    std::vector<std::size_t> previous;
    for (std::size_t i = 1; i <= a.size(); i++) {
        const std::vector<std::size_t> before_previous = std::exchange(previous, row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); j++) {
            row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (same(i, j) ? 0 : 1)});
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j))
                row[j] = std::min(row[j], before_previous[j - 2] + 1);
        }
    }
    return row.back();
}

bool same_finding(const Diagnostic& a, const Diagnostic& b) {
    const auto path = [](const Place& place) { return place.file ? place.file->path.native() : ""; };
    return a.place.span.offset == b.place.span.offset && a.severity == b.severity && a.message == b.message &&
           a.hint == b.hint && path(a.place) == path(b.place);
}

}  // namespace

SourcePtr read_source(const std::filesystem::path& path) {
    return std::make_shared<const SourceFile>(SourceFile{path, to_plain_utf8(read_file(path))});
}

int Place::line() const {
    if (!file) return 1;
    const std::string_view before = std::string_view(file->text).substr(0, span.offset);
    return static_cast<int>(std::ranges::count(before, '\n')) + 1;
}

int Place::column() const {
    if (!file) return 1;
    const std::string_view before = std::string_view(file->text).substr(0, span.offset);
    return static_cast<int>(decode_utf8(before.substr(line_start(*this))).size()) + 1;
}

std::string to_string(const Place& place) {
    if (!place.file) return {};
    return fmt::format("{}:{}:{}", place.file->path.string(), place.line(), place.column());
}

void Diagnostics::add(Diagnostic diagnostic) {
    if (std::ranges::none_of(all_, [&](const Diagnostic& known) { return same_finding(known, diagnostic); }))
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

std::size_t Diagnostics::error_count() const {
    return std::ranges::count(all_, Severity::error, &Diagnostic::severity);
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

std::optional<std::string> closest_spelling(std::string_view name,
                                            const std::vector<std::string>& candidates) {
    std::optional<std::string> closest;
    std::size_t least = 3;
    for (const std::string& candidate : candidates) {
        const std::size_t distance = edit_distance(name, candidate);
        if (distance < least && 3 * distance <= std::max(name.size(), candidate.size())) {
            least = distance;
            closest = candidate;
        }
    }
    return closest;
}

std::string spelling_hint(std::string_view name, const std::vector<std::string>& candidates,
                          std::string_view intro) {
    if (candidates.empty()) return {};
    if (const auto closest = closest_spelling(name, candidates))
        return fmt::format("did you mean '{}'?", *closest);
    return fmt::format("{} {}", intro, fmt::join(candidates, ", "));
}

}  // namespace udop
