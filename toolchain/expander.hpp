#pragma once

#include <map>
#include <string>
#include <vector>

#include "codegen/project.hpp"

namespace udop {

/// Turns a project's words into those of this machine, as make and the shell do for its Makefile.
class Expander {
public:
    explicit Expander(const Project& project);

    /// Throws Error if pkg-config or gfortran has no answer.
    std::vector<std::string> expand(const Words& words);

private:
    std::vector<std::string> expand_word(const CommandWord& word);
    const std::string& answer(const std::vector<std::string>& question);

    std::map<std::string, std::vector<std::string>> variables_;
    std::map<std::vector<std::string>, std::string> answers_;
};

}  // namespace udop
