#pragma once

#include "udopc/driver.hpp"

namespace udop {

/// It measures if there is a graph, and otherwise does what one of the other options says.
struct ProfileCommand {
    CompileOptions compiling;
    std::vector<std::string> kinds;  ///< With none, all.
    bool again = false;

    bool list = false;
    bool json = false;
    std::filesystem::path export_to;
    std::filesystem::path import_from;
    std::filesystem::path learn_from;
    std::vector<std::string> forget;
};

/// `udopc profile`.
int profile(const ProfileCommand& command);

}  // namespace udop
