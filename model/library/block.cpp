#include "model/library/block.hpp"

#include <fmt/format.h>

#include <span>

#include "model/library/line_meaning.hpp"
#include "model/library/text.hpp"
#include "model/unicode.hpp"

namespace udop {
namespace {

using namespace text;
using Lines = std::span<const std::string_view>;

constexpr std::size_t max_block_lines = 1000;

/// What lies from the start of `first` to the end of `last`.
std::string_view stretch(std::string_view first, std::string_view last) {
    return {first.data(), static_cast<std::size_t>(last.data() - first.data()) + last.size()};
}

bool are_neighbours(std::string_view line, std::string_view next) {
    return std::ranges::count(stretch(line, next), '\n') == 1;
}

/// The keyword and the name, if the line opens a block. A sentence that starts with "UDOP" opens none.
std::optional<Directive> opening_of(std::string_view line) {
    const std::vector<std::string_view> parts = words(without_remark(line));
    if (parts.size() != 2 || !is_any_of(parts[0], {"UDOP", "KERNEL"}) || parts[1].ends_with('.'))
        return std::nullopt;
    return Directive{parts[0], parts[1]};
}

/// Defaults, flags and file names are used byte for byte, so what an editor did to them would show only later.
void warn_of_odd_text(const AnnotationBlock& block, std::string_view text, Diagnostics& diagnostics) {
    if (const std::size_t at = find_invalid_utf8(text); at != std::string_view::npos)
        diagnostics.warning(block.place(text.substr(at, 1)),
                            "this text is not UTF-8, so its bytes are used as they are",
                            "save the file as UTF-8");
    else if (const std::size_t curly = find_curly_quote(text); curly < text.find_first_of("\"'"))
        diagnostics.warning(block.place(text.substr(curly, 1)), "a curly quote is taken as part of the text",
                            "quote a text with \"");
}

void add_line(AnnotationBlock& block, std::string_view line, const LineMeaning& meaning,
              Diagnostics& diagnostics) {
    const Place place = block.place(line);
    switch (meaning.kind) {
        case LineMeaning::Kind::directive:
            if (belongs_in(meaning.directive.keyword, block.is_kernel)) {
                block.directives.push_back(meaning.directive);
                if (is_any_of(meaning.directive.keyword, {"PARAM", "FLAGS", "LINK", "SOURCES"}))
                    warn_of_odd_text(block, meaning.directive.text, diagnostics);
                return;
            }
            diagnostics.error(place,
                              fmt::format("'{}' belongs in a {} block", meaning.directive.keyword,
                                          block.is_kernel ? "UDOP" : "KERNEL"),
                              "if this line is part of the description, reword its start");
            block.faulty = true;
            return;
        case LineMeaning::Kind::mistake:
            diagnostics.error(place, meaning.message, meaning.hint);
            block.faulty = true;
            return;
        case LineMeaning::Kind::doubtful:
            diagnostics.warning(place, meaning.message, meaning.hint);
            [[fallthrough]];
        case LineMeaning::Kind::prose:
            if (line.find_first_not_of('/') != std::string_view::npos) block.description += line;
            block.description += '\n';
    }
}

AnnotationBlock read_block(const SourcePtr& file, const Directive& opening, Lines lines,
                           Diagnostics& diagnostics) {
    AnnotationBlock block{.file = file, .is_kernel = opening.keyword == "KERNEL", .name = opening.text};
    if (lines.size() > max_block_lines) {
        diagnostics.error(block.place(block.name),
                          fmt::format("a block may have at most {} lines", max_block_lines));
        block.faulty = true;
        return block;
    }
    const LineContext context(file->text, lines);
    for (const std::string_view line : lines) add_line(block, line, meaning_of(line, context), diagnostics);
    block.description = std::string(trim(block.description));
    return block;
}

/// A directive outside any block was cut off by a blank line, or follows an opening that is misspelt.
void warn_of_strays(const SourcePtr& file, Lines lines, Diagnostics& diagnostics) {
    const auto stray = std::ranges::find_if(lines, is_unmistakable_directive);
    if (stray == lines.end()) return;
    diagnostics.warning(place_of(file, *stray),
                        "this line is ignored, since it is in no UDOP or KERNEL block",
                        "a block opens with 'UDOP Name' or 'KERNEL function', and ends at the first line "
                        "without '///'");
}

}  // namespace

Place AnnotationBlock::place(std::string_view piece) const { return place_of(file, piece); }

void AnnotationBlock::fail(std::string_view piece, std::string message, std::string hint) const {
    udop::fail(place(piece), std::move(message), std::move(hint));
}

Expression AnnotationBlock::expression(std::string_view piece) const {
    try {
        return Expression::parse(piece);
    } catch (const TextError& error) {
        fail(piece.substr(std::min(error.offset(), piece.size()), 1), error.what());
    }
}

Value AnnotationBlock::constant(std::string_view piece) const {
    const Expression parsed = expression(piece);
    try {
        return parsed.evaluate([](std::string_view) { return std::nullopt; });
    } catch (const Error& error) {
        fail(piece, error.what());
    }
}

Expression AnnotationBlock::expression_over(std::string_view piece, const std::vector<std::string>& known,
                                            std::string_view what) const {
    Expression parsed = expression(piece);
    for (const std::string& used : parsed.names())
        if (!contains(known, used))
            fail(piece, fmt::format("'{}' is not {}", used, what),
                 spelling_hint(used, known, "the choices are"));
    return parsed;
}

void AnnotationBlock::for_each(std::initializer_list<std::string_view> keywords, Diagnostics& diagnostics,
                               const std::function<void(const Directive&)>& read) const {
    for (const Directive& directive : directives)
        if (is_any_of(directive.keyword, keywords)) attempt(diagnostics, [&] { read(directive); });
}

std::vector<AnnotationBlock> read_blocks(const SourcePtr& file,
                                         const std::vector<std::string_view>& comment_lines,
                                         Diagnostics& diagnostics) {
    std::vector<std::string_view> lines;
    std::ranges::transform(comment_lines, std::back_inserter(lines), trim);
    std::vector<AnnotationBlock> blocks;
    for (auto first = lines.begin(); first != lines.end();) {
        auto end = first + 1;
        while (end != lines.end() && are_neighbours(end[-1], *end) && !opening_of(*end)) end++;
        if (const std::optional<Directive> opening = opening_of(*first))
            blocks.push_back(read_block(file, *opening, {first + 1, end}, diagnostics));
        else
            warn_of_strays(file, {first, end}, diagnostics);
        first = end;
    }
    return blocks;
}

void attempt(Diagnostics& diagnostics, const std::function<void()>& step) {
    try {
        step();
    } catch (const DiagnosticError& error) {
        diagnostics.add(error.diagnostic());
    }
}

void fail(Place place, std::string message, std::string hint) {
    throw DiagnosticError(
        {.place = std::move(place), .message = std::move(message), .hint = std::move(hint)});
}

}  // namespace udop
