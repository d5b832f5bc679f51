#include "toolchain/expander.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "toolchain/process.hpp"

namespace udop {
namespace {

/// pkg-config puts a backslash before a blank that belongs to a word.
std::vector<std::string> split_flags(std::string_view text) {
    std::vector<std::string> flags(1);
    for (std::size_t at = 0; at < text.size(); at++) {
        if (text::is_blank(text[at]))
            flags.emplace_back();
        else
            flags.back() += text[at] == '\\' && at + 1 < text.size() ? text[++at] : text[at];
    }
    std::erase(flags, "");
    return flags;
}

}  // namespace

Expander::Expander(const Project& project) {
    for (const Variable& variable : project.variables) variables_[variable.name] = variable.words;
}

std::vector<std::string> Expander::expand(const Words& words) {
    std::vector<std::string> expanded;
    for (const CommandWord& word : words)
        for (std::string& part : expand_word(word)) expanded.push_back(std::move(part));
    return expanded;
}

std::vector<std::string> Expander::expand_word(const CommandWord& word) {
    switch (word.kind) {
        case CommandWord::Kind::literal:
        case CommandWord::Kind::user_path:
            return {word.text};
        case CommandWord::Kind::variable:
            return variables_[word.text];  // As in make, one that is not set is empty.
        case CommandWord::Kind::package_cflags:
            return split_flags(answer({"pkg-config", "--cflags", word.text}));
        case CommandWord::Kind::package_libs:
            return split_flags(answer({"pkg-config", "--libs", word.text}));
        case CommandWord::Kind::fortran_modules:
            return {answer({variables_.at("FC").front(), "-print-file-name=finclude"})};
    }
    throw std::logic_error("unknown kind of word");
}

const std::string& Expander::answer(const std::vector<std::string>& question) {
    if (const auto known = answers_.find(question); known != answers_.end()) return known->second;
    const std::optional<std::string> output = output_of(question);
    if (!output) throw Error(fmt::format("'{}' failed", fmt::join(question, " ")));
    return answers_[question] = output->substr(0, output->find('\n'));
}

}  // namespace udop
