#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "offload/translator/translate.hpp"

namespace udop::cc {

using Words = std::vector<std::string>;

Words operator+(Words a, const Words& b);

/// An option with its value, or a file.
struct Argument {
    enum class Kind { option, dependencies, linking, source, other_input };

    Kind kind = Kind::option;
    Words words;
    std::string language;  ///< From an earlier -x.
};

/// A command line for cc, with udop-cc's own options taken out.
struct CommandLine {
    enum class Goal { program, objects, something_else };

    [[nodiscard]] Words words_of(Argument::Kind kind) const;
    [[nodiscard]] bool has_option(std::initializer_list<std::string_view> prefixes) const;

    Goal goal = Goal::program;
    std::vector<Argument> arguments;
    Words all;  ///< For the host's compiler, in their order.
    std::filesystem::path output;
    bool reports = false;
    bool keeps_files = false;
    bool wants_help = false;
    bool wants_version = false;
    Words gpu_architectures;
    translator::TwinRequest twin;
};

/// Throws Error.
CommandLine read_command_line(const Words& words);

extern const std::string_view usage;

}  // namespace udop::cc
