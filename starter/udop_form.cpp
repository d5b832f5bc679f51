#include "starter/udop_form.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/library/text.hpp"
#include "model/library/udop_reader.hpp"

namespace udop {
namespace {
using Strings = std::vector<std::string>;

Strings directives_of(const UdopForm& form) {
    Strings lines;
    const auto add = [&](std::string_view keyword, const Strings& entries) {
        for (const std::string& entry : entries)
            lines.push_back(fmt::format("{} {}", keyword, text::trim(entry)));
    };
    add("TYPE", form.types);
    add("+", form.inputs);
    add("-", form.outputs);
    add("PARAM", form.parameters);
    if (!form.split.empty()) lines.push_back(fmt::format("SPLIT {}", fmt::join(form.split, " ")));
    if (form.pure) lines.emplace_back("PURE");
    if (form.stream) lines.emplace_back("STREAM");
    if (form.effects) lines.emplace_back("EFFECTS");
    if (!form.category.empty()) add("CATEGORY", {form.category});
    return lines;
}

Strings lines_of(const UdopForm& form) {
    Strings lines{"UDOP " + form.name};
    if (const std::string_view description = text::trim(form.description); !description.empty())
        for (const std::string_view line : text::lines(description)) lines.emplace_back(text::trim(line));
    std::ranges::copy(directives_of(form), back_inserter(lines));
    return lines;
}

/// A block takes whatever is no directive as description, where a form knows which each line should be.
void check_meanings(const AnnotationBlock& block, const std::vector<std::string_view>& lines,
                    std::size_t directives) {
    for (std::size_t index = 1; index < lines.size(); index++) {
        const std::string_view line = lines[index];
        const bool is_directive = std::ranges::any_of(block.directives, [&](const Directive& directive) {
            return directive.keyword.data() == line.data();
        });
        if (is_directive == (index + directives >= lines.size())) continue;
        if (is_directive) block.fail(line, "this line of the description reads as a directive", "reword it");
        block.fail(line, "this declares nothing",
                   "write a port as in 'float[H][W] u halo(1)', and a parameter as in 'float rate = 0.2'");
    }
}

}  // namespace

std::string block_text(const UdopForm& form, std::string_view marker) {
    Strings lines = lines_of(form);
    for (std::string& line : lines) line = fmt::format("{}{}{}", marker, line.empty() ? "" : " ", line);
    return fmt::to_string(fmt::join(lines, "\n"));
}

Udop read_form(const UdopForm& form) {
    if (!text::is_name(form.name))
        fail({}, fmt::format("'{}' cannot name a UDOP", form.name),
             "a name has letters, digits and '_', and starts with no digit");
    const Strings wanted = lines_of(form);
    for (const std::string& line : wanted)
        if (line.find_first_of("\r\n") != std::string::npos || line.ends_with('\\'))
            fail({}, fmt::format("'{}' does not fit one line of a comment", line));

    const auto file =
        std::make_shared<const SourceFile>(SourceFile{"<options>", fmt::to_string(fmt::join(wanted, "\n"))});
    const std::vector<std::string_view> lines = text::lines(file->text);
    Diagnostics diagnostics;
    const std::vector<AnnotationBlock> blocks = read_blocks(file, lines, diagnostics);
    if (blocks.size() > 1)
        blocks[1].fail(blocks[1].name, "this line of the description opens a block", "reword it");
    if (diagnostics.all().empty()) check_meanings(blocks.at(0), lines, directives_of(form).size());
    Udop udop = read_udop(blocks.at(0), diagnostics);
    // A warning would come back whenever the new file is read, so it stops this too.
    if (const std::vector<Diagnostic>& all = diagnostics.all(); !all.empty())
        fail(all.front().place, all.front().message, all.front().hint);
    return udop;
}

}  // namespace udop
