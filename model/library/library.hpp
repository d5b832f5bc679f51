#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "model/library/kernel.hpp"
#include "model/library/udop.hpp"

namespace udop {

/// A UDOP with the kernels that implement it.
struct Component {
    Udop udop;
    std::vector<Kernel> kernels;
    bool is_standard = false;  ///< Its UDOP is neither built in nor included.
    bool faulty = false;       ///< Its annotations had errors, which were reported: its users need no more.
};

/// The components that a graph may use, by name.
using Library = std::map<std::string, std::shared_ptr<const Component>, std::less<>>;

/// A file or folder of definitions, and where it was named.
struct Include {
    std::filesystem::path path;
    Place place;
};

/// Reads the includes' annotations, on top of the built-in UDOPs and those in `standard_folder`, which may
/// be empty. It runs no compiler and none of the user's code.
Library load_library(const std::vector<Include>& includes, const std::filesystem::path& standard_folder,
                     Diagnostics& diagnostics);

}  // namespace udop
