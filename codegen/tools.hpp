#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace udop {

/// A program that a build runs.
struct Tool {
    std::filesystem::path path;  ///< Absolute.
    std::string identity;        ///< Changes when the program is replaced.
};

/// The compilers of one machine. One that is missing is nothing.
struct Tools {
    std::optional<Tool> c;
    std::optional<Tool> cpp;
    std::optional<Tool> fortran;
    std::optional<Tool> cuda;
    std::optional<Tool> mpi;  ///< mpicxx.
};

}  // namespace udop
