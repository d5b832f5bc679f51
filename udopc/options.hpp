#pragma once

#include <CLI/CLI.hpp>
#include <filesystem>
#include <functional>
#include <string>

namespace udop {

/// A command declares its options, and returns what runs it once they are parsed.
using Action = std::function<int()>;

inline CLI::Option* add_path(CLI::App& command, const char* name, std::filesystem::path& path,
                             const char* description) {
    return command
        .add_option_function<std::string>(
            name, [&path](const std::string& word) { path = word; }, description)
        ->type_name("FILE")
        ->check([](const std::string& word) { return word.empty() ? "the path is empty" : ""; });
}

/// Help shows the choices as `a|b`, which is also where shell completion finds them.
inline CLI::Option* limit_to(CLI::Option* option, const std::vector<std::string>& choices) {
    return option->transform(CLI::IsMember(choices, CLI::ignore_case).description(""))
        ->type_name(CLI::detail::join(choices, "|"));
}

Action declare_new(CLI::App& command);
Action declare_probe(CLI::App& command);

}  // namespace udop
