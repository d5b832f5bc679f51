#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codegen/tools.hpp"
#include "model/library/kernel.hpp"
#include "toolchain/machine.hpp"

namespace udop {

/// What there is to build with on this machine, and how.
struct Toolchain {
    std::filesystem::path prefix;        ///< Holds bin/, lib/udop/ and share/udop/.
    std::filesystem::path cache_folder;  ///< It exists and is writable: ~/.cache/udop, or a stand-in.
    Tools tools;
    Machine machine;

    bool debug = false;  ///< Build with symbols and sanitizers.
    /// The cluster's, which CUDA code must run on besides this machine's.
    std::vector<Gpu> target_gpus = {};
    std::vector<CpuFeatures> target_cpus = {};  ///< The cluster's. With none, code is for this machine's.
    /// Gets what a compiler said about a kernel that did compile, and other warnings, in whole lines.
    std::function<void(std::string_view)> on_warnings;
};

/// Finds the prefix from this program's own place, and the compilers on the PATH or through CC, CXX, FC,
/// NVCC and MPICXX. It runs none of them. Throws Error.
Toolchain find_toolchain();

/// Adds the machine's OpenCL devices. Loading their drivers takes a while, so this is left to those who need them.
void look_for_opencl(Toolchain& toolchain);

/// The folder above the one that holds this program.
std::filesystem::path find_prefix();

/// Why the kernel cannot be built here or run on any of the target CPUs, as in "it needs nvcc, which is not
/// on the PATH". Nothing if it can. Whether there is a GPU is for the caller to ask.
std::optional<std::string> why_unusable(const Kernel& kernel, const Toolchain& toolchain);

BuildSettings build_settings(const Toolchain& toolchain);

/// A hash of all that a compiler's output depends on, besides its command line and the files that it reads.
std::string compilers_hash(const Toolchain& toolchain);

}  // namespace udop
