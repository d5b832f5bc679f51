#pragma once

#include <string>
#include <vector>

#include "model/library/udop.hpp"

namespace udop {

/// A UDOP as a user describes it. Each entry is what follows a keyword in its block: "float[N] x halo(1)".
struct UdopForm {
    std::string name;
    std::string description;
    std::vector<std::string> types;
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    std::vector<std::string> parameters;
    std::vector<std::string> split;
    bool pure = false;
    bool stream = false;
    bool effects = false;
    std::string category;
};

/// The form as a block whose lines start with `marker`, such as "///".
std::string block_text(const UdopForm& form, std::string_view marker);

/// What that block declares. Throws DiagnosticError unless it means just what the form says.
Udop read_form(const UdopForm& form);

}  // namespace udop
