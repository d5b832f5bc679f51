#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/library/library.hpp"
#include "toolchain/toolchain.hpp"

namespace udop {

struct ListOptions {
    std::vector<std::string> sources;
    bool json = false;
};

/// The built-in and standard UDOPs, and those of these files and folders. A .json file stands for what that
/// graph and its subgraphs include. Gives nothing if it printed an error.
std::optional<Library> load_sources(const std::vector<std::string>& sources, const Toolchain& toolchain);

/// `udopc list`.
int list(const ListOptions& options);

}  // namespace udop
