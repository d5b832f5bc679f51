#include "codegen/makefile.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.hpp"
#include "codegen/rules.hpp"
#include "codegen/text.hpp"

namespace udop {
namespace {

/// A word as it must stand in a recipe, which make reads first and the shell then.
std::string recipe_word(std::string_view text) {
    if (text.find('\n') != std::string_view::npos)
        throw Error(fmt::format("a Makefile cannot hold the line break in {}", c_string(text)));
    std::string word;
    for (const char c : shell_word(text)) word += c == '$' ? std::string("$$") : std::string(1, c);
    return word;
}

std::string render(const CommandWord& word) {
    switch (word.kind) {
        case CommandWord::Kind::literal:
            return recipe_word(word.text);
        case CommandWord::Kind::variable:
            return fmt::format("$({})", word.text);
        case CommandWord::Kind::user_path:
            return fmt::format("\"$$($(HELPER) locate {})\"", recipe_word(word.text));
        case CommandWord::Kind::package_cflags:
            return fmt::format("$$(pkg-config --cflags {})", recipe_word(word.text));
        case CommandWord::Kind::package_libs:
            return fmt::format("$$(pkg-config --libs {})", recipe_word(word.text));
        case CommandWord::Kind::fortran_modules:
            return "\"$$($(FC) -print-file-name=finclude)\"";
    }
    throw std::logic_error("unknown kind of word");
}

std::string render(const Variable& variable) {
    std::string text = variable.comment.empty() ? "" : "# " + variable.comment + "\n";
    text += variable.name + " =";
    for (const std::string& word : variable.words) {
        text += ' ';
        for (const char c : recipe_word(word)) text += c == '#' ? std::string("\\#") : std::string(1, c);
    }
    return text + '\n';
}

/// nvcc puts the paths of TMPDIR and of its working folder into shell commands, and hardly quotes them.
std::string render(const Rule& rule) {
    const bool runs_nvcc = std::ranges::any_of(
        rule.commands, [](const Words& command) { return command.front() == CommandWord::variable("NVCC"); });
    std::string text = fmt::format("\n# {}\n", comment_text(rule.subject));
    if (runs_nvcc) text += fmt::format("{}: export TMPDIR = build\n", rule.target);
    text += fmt::format("{}: {} $(SETTINGS)\n\t@mkdir -p {}\n", rule.target, fmt::join(rule.inputs, " "),
                        rule.folder);
    if (runs_nvcc) text += "\t@$(HELPER) check-for-nvcc\n";
    for (const Words& command : rule.commands) {
        std::vector<std::string> words;
        for (const CommandWord& word : command) words.push_back(render(word));
        text += fmt::format("\t{}\n", fmt::join(words, " "));
    }
    return text;
}

}  // namespace

std::string makefile(const Project& project, const std::filesystem::path& prefix) {
    std::string variables;
    std::string programs;
    std::string rules;
    for (const Variable& variable : project.variables) variables += render(variable);
    for (const Rule& rule : project.rules) {
        rules += render(rule);
        if (rule.makes_program() || rule.target == mpi_record_rule().target) programs += " " + rule.target;
    }
    return fill_template(prefix, "Makefile.in",
                         {{"VARIABLES", variables}, {"PROGRAMS", programs}, {"RULES", rules}});
}

}  // namespace udop
