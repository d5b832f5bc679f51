#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "codegen/variant.hpp"

namespace udop {

/// One file that a kernel is compiled from. It includes the user's, so no user's path is a make target.
struct Unit {
    std::string path;
    std::string text;  ///< Empty if a rule makes it.
    Language language = Language::c;
    std::filesystem::path user_folder;  ///< Where Fortran looks for the file that it includes.
    /// It includes none of the user's code, so their dialect and warnings do not apply.
    bool is_all_ours = false;
};

/// The adapter and the SOURCES, in the order in which they must be compiled. Together they define
/// `udop_entry_points`.
std::vector<Unit> units_of(const Variant& variant, const std::filesystem::path& prefix);

}  // namespace udop
