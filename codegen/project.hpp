#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace udop {

/// One word of a command, or a stand-in for some that depend on the machine.
struct CommandWord {
    enum class Kind {
        literal,
        variable,        ///< The words of the project's variable of this name.
        user_path,       ///< An absolute path. Where it does not exist, `make` takes the copy in sources/.
        package_cflags,  ///< What pkg-config says about the package of this name.
        package_libs,
        fortran_modules,  ///< The folder of gfortran's intrinsic modules.
    };

    CommandWord(const char* literal) : text(literal) {}
    CommandWord(std::string literal) : text(std::move(literal)) {}
    CommandWord(Kind kind, std::string text) : kind(kind), text(std::move(text)) {}
    static CommandWord variable(std::string name) { return {Kind::variable, std::move(name)}; }

    bool operator==(const CommandWord&) const = default;

    Kind kind = Kind::literal;
    std::string text;
};
using Words = std::vector<CommandWord>;

inline Words operator+(Words head, const Words& tail) {
    head.insert(head.end(), tail.begin(), tail.end());
    return head;
}

struct Variable {
    std::string name;
    std::vector<std::string> words;
    std::string comment;
};

/// How to make one file. Paths are relative to the project's folder, and hold nothing that needs quoting.
struct Rule {
    std::string target;
    std::string subject;              ///< For messages: "kernel 'smooth_c'".
    std::string hint;                 ///< What to try if it fails.
    std::vector<std::string> inputs;  ///< Files of the project, and targets of earlier rules.
    std::string folder;               ///< The one that the commands write to.
    std::vector<Words> commands;
    std::vector<std::string> depfiles;  ///< Where the commands list the other files that they read.
    bool reads_unlisted_files = false;  ///< Such as libraries, so that its result must not be cached.

    [[nodiscard]] bool makes_program() const { return folder == "bin"; }
};

struct ProjectFile {
    std::string path;
    std::string contents;
    bool executable = false;
};

/// Sources and the way to build them. The toolchain runs the rules itself, and a Makefile says the same.
struct Project {
    std::vector<ProjectFile> files;
    std::vector<Variable> variables;
    std::vector<Rule> rules;
    /// The user's files that only their plain copies among `files` stand for, so that `make` cannot follow an edit.
    std::set<std::filesystem::path> copied_files;
};

}  // namespace udop
