#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/cpu_features.hpp"

namespace udop {

/// A program that a build runs.
struct Tool {
    std::string name;            ///< As a Makefile should call it: "gcc", or a path if it is not on the PATH.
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

    std::filesystem::path cuda_home;  ///< Holds include/cuda_runtime.h.
};

/// What to build with and for.
struct BuildSettings {
    Tools tools;
    std::string architecture;         ///< "x86" or "arm".
    std::set<int> gpu_architectures;  ///< 90 for sm_90. With none, nvcc's default, which any GPU can compile.
    bool debug = false;
    std::filesystem::path prefix;  ///< The templates and the runtime are under its share/udop/ and lib/udop/.
    /// Those that the code is for. With none, that of the machine that builds.
    std::vector<CpuFeatures> cpus;
};

}  // namespace udop
