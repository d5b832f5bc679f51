#include "codegen/makefile.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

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

std::string render(const Word& word) {
    switch (word.kind) {
        case Word::Kind::literal:
            return recipe_word(word.text);
        case Word::Kind::variable:
            return fmt::format("$({})", word.text);
        case Word::Kind::user_path:
            return fmt::format("\"$$($(HELPER) locate {})\"", recipe_word(word.text));
        case Word::Kind::package_cflags:
            return fmt::format("$$(pkg-config --cflags {})", recipe_word(word.text));
        case Word::Kind::package_libs:
            return fmt::format("$$(pkg-config --libs {})", recipe_word(word.text));
        case Word::Kind::fortran_modules:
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

std::string render(const Rule& rule) {
    std::string text = fmt::format("\n# {}\n{}: {} $(SETTINGS)\n\t@mkdir -p {}\n", comment_text(rule.subject),
                                   rule.target, fmt::join(rule.inputs, " "), rule.folder);
    for (const Words& command : rule.commands) {
        std::vector<std::string> words;
        for (const Word& word : command) words.push_back(render(word));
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
