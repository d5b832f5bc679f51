#include "model/library/line_meaning.hpp"

#include <fmt/format.h>

#include <array>

#include "model/library/port_syntax.hpp"
#include "model/library/text.hpp"

namespace udop {
namespace {

using namespace text;

/// What follows a keyword.
enum class Form { nothing, word, parameter, choice, dimensions, formula, function, options, files };

struct Keyword {
    std::string_view name;
    bool in_kernel;
    Form form;
};

constexpr auto keywords = std::to_array<Keyword>({
    {"PARAM", false, Form::parameter},
    {"TYPE", false, Form::choice},
    {"SPLIT", false, Form::dimensions},
    {"PURE", false, Form::nothing},
    {"STREAM", false, Form::nothing},
    {"EFFECTS", false, Form::nothing},
    {"FLOPS", false, Form::formula},
    {"CATEGORY", false, Form::word},
    {"REQUIRE", true, Form::formula},
    {"SETUP", true, Form::function},
    {"FINISH", true, Form::function},
    {"SHAPE", true, Form::function},
    {"STEPS", true, Form::formula},
    {"OFFLOAD", true, Form::nothing},
    {"FLAGS", true, Form::options},
    {"LINK", true, Form::options},
    {"SOURCES", true, Form::files},
});

const Keyword* find_keyword(std::string_view name) {
    const auto* found = std::ranges::find(keywords, name, &Keyword::name);
    return found == keywords.end() ? nullptr : found;
}

/// The keyword that a word may be a slip for: nearly the same in any case, or the start of it, as in PARAMETER.
const Keyword* keyword_near(std::string_view word) {
    const std::string capitals = upper(word);
    std::vector<std::string> names;
    for (const Keyword& keyword : keywords) names.emplace_back(keyword.name);
    if (const std::optional<std::string> closest = closest_spelling(word, names))
        return find_keyword(*closest);
    const auto begins_it = [&](const std::string& name) { return capitals.starts_with(name); };
    const auto found = std::ranges::find_if(names, begins_it);
    return found == names.end() ? nullptr : find_keyword(*found);
}

/// Whether no sentence is likely to continue in this form, whatever its first word.
bool is_telling(Form form) {
    return form == Form::parameter || form == Form::choice || form == Form::dimensions;
}

bool is_formula(std::string_view text, const LineContext& context) {
    try {
        return !Expression::parse(text).as_name() || mentions(context.shapes, text);
    } catch (const TextError&) {
        return false;
    }
}

/// Whether the text is so much like what a keyword takes that it can hardly be the rest of a sentence.
bool fits(Form form, std::string_view text, const LineContext& context) {
    const std::vector<std::string_view> parts = words(text, ",");
    if (parts.empty()) return form == Form::nothing;
    switch (form) {
        case Form::nothing:
            return false;
        case Form::word:
            return parts.size() == 1 && is_name(text);
        case Form::parameter: {
            const std::string_view type = take_name(text);
            return (parse_element_type(type) || is_any_of(type, {"bool", "string", "path", "formula"})) &&
                   !take_name(text).empty() && (text.empty() || text.starts_with('='));
        }
        case Form::choice:
            return !take_name(text).empty() && take(text, "=") && parse_element_type(take_name(text));
        case Form::dimensions:
            return std::ranges::all_of(parts, [&](auto part) { return mentions(context.shapes, part); });
        case Form::formula:
            return is_formula(text, context);
        case Form::function:
            return is_name(text) && context.file.find(fmt::format("{}(", text)) != std::string_view::npos;
        case Form::options:
            return text.starts_with('-') && text.size() > 1 && !is_blank(text[1]);
        case Form::files:
            return std::ranges::all_of(parts, [](auto part) { return part.rfind('.') < part.size() - 1; });
    }
    return false;
}

/// Whether what follows a keyword is English, as in "STREAM triad benchmark" or "SHAPE of the input is kept".
bool continues_a_sentence(Form form, std::string_view text, const LineContext& context) {
    if (form == Form::nothing) return !is_capitals(text);
    if (form == Form::word || text.find_first_of("=<>*/") != std::string_view::npos ||
        fits(form, text, context))
        return false;
    const std::vector<std::string_view> parts = words(text, ",");
    return parts.size() > 1 && std::ranges::any_of(parts, [](std::string_view part) {
               return is_any_of(
                   part, {"an", "are", "by", "for", "into", "is", "of", "that", "the", "this", "to", "with"});
           });
}

LineMeaning directive(std::string_view keyword, std::string_view text) {
    return {.kind = LineMeaning::Kind::directive, .directive = {keyword, text}};
}

LineMeaning doubt(std::string_view reason, std::string hint) {
    return {.kind = LineMeaning::Kind::doubtful,
            .message = fmt::format("this line is taken as description, since {}", reason),
            .hint = std::move(hint)};
}

LineMeaning meaning_of_words(std::string_view line, const LineContext& context) {
    std::string_view rest = line;
    const std::string_view word = take_name(rest);
    if (is_port_attribute(word) && rest.starts_with('(') && rest.ends_with(')'))
        return {LineMeaning::Kind::mistake, {}, fmt::format("'{}' belongs on the line of its port", word)};

    if (const Keyword* keyword = find_keyword(word)) {
        if (!continues_a_sentence(keyword->form, rest, context)) return directive(word, rest);
        return doubt(fmt::format("it reads as a sentence, not as a {} directive", word),
                     "a description that starts with another word gets no warning");
    }

    if (const std::optional<std::string> opening = closest_spelling(word, {"UDOP", "KERNEL"});
        opening && is_capitals(word) && is_name(rest))
        return doubt(fmt::format("'{}' opens no block", word), fmt::format("did you mean '{}'?", *opening));

    const Keyword* meant = keyword_near(word);
    if (meant == nullptr) return {};
    const bool names_a_library = meant->name == "LINK" && is_capitals(word) && words(rest).size() == 1;
    if (!names_a_library && !fits(meant->form, rest, context)) return {};
    std::string hint = fmt::format("did you mean '{}'?", meant->name);
    const bool is_spelt_right = upper(word) == meant->name;
    const bool is_near = closest_spelling(word, {std::string(meant->name)}).has_value();
    if ((is_capitals(word) && is_near) || (is_spelt_right && word == lower(word)))
        return {LineMeaning::Kind::mistake, {}, fmt::format("unknown keyword '{}'", word), std::move(hint)};
    if (is_spelt_right) return doubt("keywords are written in capitals", std::move(hint));
    if (!is_capitals(word) && !is_telling(meant->form)) return {};
    return doubt(fmt::format("'{}' is no keyword", word), std::move(hint));
}

/// Whether the text has the outline of a port: `type[…] name attribute(…)`.
bool has_port_outline(std::string_view text) {
    if (take_name(text).empty()) return false;
    while (take_group(text, '[')) continue;
    if (take_name(text).empty()) return false;
    while (!text.empty())
        if (take_name(text).empty() || !take_group(text, '(')) return false;
    return true;
}

bool is_plain_port(std::string_view text, const LineContext& context) {
    if (!has_port_outline(text)) return false;
    const std::string_view type = take_name(text);
    return parse_element_type(type) || contains(context.type_variables, type);
}

/// A line that starts with + or - is a port, or an item of a list.
LineMeaning meaning_of_item(std::string_view sign, std::string_view text, const LineContext& context) {
    std::string_view rest = text;
    const std::string_view type = take_name(rest);
    const bool is_type = parse_element_type(type) || contains(context.type_variables, type);
    const std::optional<std::string> meant = element_type_near(type);

    if (has_port_outline(text)) {
        const bool is_english = !is_type && sign == "-" && is_name(rest) && !is_capitals(type) &&
                                type.find_first_of("0123456789_") == std::string_view::npos;
        if (!is_english) return directive(sign, text);
        if (!meant) return {};
        return doubt(fmt::format("'{}' is no element type", type), fmt::format("did you mean '{}'?", *meant));
    }
    if (!is_type) return meant && rest.starts_with('[') ? directive(sign, text) : LineMeaning{};

    const bool has_name = !take_name(rest).empty();
    const std::string_view third = take_name(rest);
    const bool is_sentence =
        has_name && !third.empty() && !is_port_attribute(third) && !rest.starts_with('(');
    if (!is_sentence) return directive(sign, text);
    return doubt("more than a name follows the type", "a port's own description goes after '//'");
}

/// A line that starts with @ names a target, or is one of Doxygen's commands.
LineMeaning meaning_of_command(std::string_view sign, std::string_view text) {
    std::string_view rest = text;
    const std::string_view word = take_name(rest);
    const bool is_doxygen = is_any_of(
        word, {"brief", "code", "deprecated", "details", "endcode", "endverbatim", "file", "internal", "note",
               "par", "private", "remark", "remarks", "return", "returns", "see", "verbatim", "warning"});
    if (word.empty() || is_doxygen) return {};
    const bool is_target = rest.empty() || closest_spelling(word, {"cpu", "x86", "arm", "cuda", "opencl"});
    return is_target ? directive(sign, text) : LineMeaning{};
}

}  // namespace

LineContext::LineContext(std::string_view file_text, std::span<const std::string_view> block_lines)
    : file(file_text) {
    for (std::string_view line : block_lines) {
        for (std::size_t at = line.find('['); at != std::string_view::npos; at = line.find('[', at + 1))
            shapes += line.substr(at, line.find_first_of("[]", at + 1) - at);
        if (take_name(line) == "TYPE") type_variables.push_back(take_name(line));
    }
    std::erase(type_variables, "");
}

LineMeaning meaning_of(std::string_view line, const LineContext& context) {
    line = without_remark(line);
    if (line.empty()) return {};
    const std::string_view sign = line.substr(0, 1);
    const std::string_view text = trim(line.substr(1));
    if (sign == "+" || sign == "-") return meaning_of_item(sign, text, context);
    if (sign == "@") return meaning_of_command(sign, text);
    if (sign == ">") return words(text).size() == 1 ? directive(sign, text) : LineMeaning{};
    for (const std::string_view dash : {"–", "—", "−"})
        if (line.starts_with(dash) && is_plain_port(trim(line.substr(dash.size())), context))
            return doubt(fmt::format("it starts with the dash '{}'", dash),
                         "an output starts with a plain '-'");
    return meaning_of_words(line, context);
}

bool is_unmistakable_directive(std::string_view line) {
    const LineContext context({}, {});
    const LineMeaning meaning = meaning_of(line, context);
    if (meaning.kind != LineMeaning::Kind::directive) return false;
    auto [keyword, text] = meaning.directive;
    if (keyword == "@") return is_any_of(take_name(text), {"cpu", "x86", "arm", "cuda", "opencl"});
    if (keyword == "+" || keyword == "-")
        return has_port_outline(text) && parse_element_type(take_name(text)) &&
               (keyword == "+" || !is_name(text));
    const Keyword* known = find_keyword(keyword);
    return known != nullptr && (fits(known->form, text, context) || is_name(text) || is_capitals(text));
}

bool belongs_in(std::string_view keyword, bool kernel_block) {
    if (keyword == "+" || keyword == "-") return true;
    const Keyword* known = find_keyword(keyword);
    return kernel_block == (known == nullptr || known->in_kernel);
}

std::string_view without_remark(std::string_view line) {
    bool quoted = false;
    for (std::size_t at = 1; at < line.size(); at++) {
        if (line[at] == '"' && line[at - 1] != '\\') quoted = !quoted;
        if (!quoted && is_blank(line[at - 1]) && line.substr(at).starts_with("//"))
            return trim(line.substr(0, at));
    }
    return line;
}

}  // namespace udop
